import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import { inChunks } from "@/lib/base/db/sql";
import { startTask, takeFirstSteps, type TaskStep } from "@/lib/base/tasks/tasks";
import { cancelSomeOfEvents } from "@/lib/delivery/backlog/cancel";
import { findContact } from "@/lib/inbox/contacts/read-contacts";
import { lockInbox } from "@/lib/inbox/lock-inbox";
import type { Erasure } from "@/lib/inbox/schemas";
import { hiddenFor, hideEvents } from "@/lib/log/store/cut";
import { lastSeqOf, lockHead } from "@/lib/log/store/head";
import { bodiesRepeating, type Trace } from "@/lib/log/store/search";
import { findPerson } from "./find-person";
import { findTraces } from "./find-traces";
import { cutFromBodies, PLACES } from "./places";

const HIDE_AT_ONCE = 5000;
const ERASE_AT_ONCE = 500;

/** A step of the erasure's task. Deliveries go first, since an attempt in flight cannot record its excerpt once cancelled. */
export const eraseHiddenEvents: TaskStep = async ({ clock }, transaction, { id, workspaceId }) => {
  const seqs = await hiddenFor(transaction, id, ERASE_AT_ONCE);
  const cancellation = { workspaceId, reason: "contact_erased", now: clock.now() } as const;
  const cancelled = await cancelSomeOfEvents(transaction, cancellation, seqs);
  // In a step of their own, which gives up the endpoints' locks.
  if (cancelled.done > 0 || !cancelled.isFinished) return { done: 0, isFinished: false };
  for (const place of PLACES) await place.finish?.(transaction, { workspaceId, seqs });
  return { done: seqs.length, isFinished: seqs.length < ERASE_AT_ONCE };
};

/** Gives how many deliveries of these events are unfinished. None of them will be sent. */
async function hide(db: Transaction, workspaceId: string, own: Trace[], taskId: string): Promise<number> {
  let unfinished = 0;
  for (const seqs of inChunks(
    own.map(({ seq }) => seq),
    HIDE_AT_ONCE,
  )) {
    await hideEvents(db, workspaceId, seqs, taskId);
    unfinished += await db.delivery.count({
      where: { workspaceId, eventSeq: { in: seqs }, finishedAt: null },
    });
  }
  return unfinished;
}

/**
 * One transaction hides the person's own events and cuts the person out of all that stays, so they are gone from
 * every read and send when it commits. A task then removes what is hidden. Ingest and deliveries go on throughout,
 * while the inbox and new snapshots wait for the transaction.
 */
export async function eraseContact(context: Context, id: string): Promise<Erasure> {
  const { db, clock, vault, workspaceId } = context;
  const erasure = await db.$transaction(async (transaction) => {
    const { furthest } = await lockInbox(transaction, workspaceId);
    const contact = await findContact(transaction, workspaceId, id);
    const lastSeq = await lastSeqOf(transaction, workspaceId);
    const person = await findPerson(transaction, workspaceId, contact, furthest);
    const traces = await findTraces(transaction, workspaceId, person);
    const { own, shared } = traces;

    const task = {
      workspaceId,
      kind: "erase_contact",
      subjectId: contact.id,
      total: own.length,
      now: clock.now(),
    } as const;
    const taskId = await startTask(transaction, task);
    const counts = {
      events_erased: own.length,
      events_redacted: shared.length,
      deliveries_cancelled: await hide(transaction, workspaceId, own, taskId),
    };
    const forgetting = {
      ...traces,
      workspaceId,
      vault,
      person,
      changed: new Set(shared.map(({ seq }) => seq)),
    };
    for (const place of PLACES) await place.forget(transaction, forgetting);
    await recordAudit(transaction, context, {
      action: "contact.erased",
      targetId: contact.id,
      details: counts,
    });

    // Meta may have repeated the person's facts beside new ones meanwhile. Later commits will see what is hidden.
    await lockHead(transaction, workspaceId);
    await cutFromBodies(
      transaction,
      forgetting,
      await bodiesRepeating(transaction, workspaceId, person, lastSeq),
    );
    return { id: contact.id, deleted: true, ...counts, task_id: taskId } as const;
  });
  await takeFirstSteps(context, erasure.task_id, eraseHiddenEvents);
  return erasure;
}

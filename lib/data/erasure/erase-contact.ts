import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import { inChunks } from "@/lib/base/db/sql";
import { startTask, takeFirstSteps, type TaskStep } from "@/lib/base/tasks/tasks";
import { cancelSomeOfEvents } from "@/lib/delivery/backlog/cancel";
import { deliveriesOfEvents } from "@/lib/delivery/backlog/find";
import { findContact } from "@/lib/inbox/contacts/read-contacts";
import { lockInbox } from "@/lib/inbox/lock-inbox";
import { hasDiscardedFiles, removeDiscardedFiles } from "@/lib/inbox/media/discard";
import type { Erasure } from "@/lib/inbox/schemas";
import type { ContactState } from "@/lib/inbox/state";
import { raiseEvents } from "@/lib/ingest/commit/commit";
import { raisedFact } from "@/lib/log/events/raised-fact";
import { hiddenFor, hideEvents } from "@/lib/log/store/cut";
import { lastSeqOf, lockHead } from "@/lib/log/store/head";
import { bodiesRepeating, type Trace } from "@/lib/log/store/search";
import type { Fact } from "@/lib/whatsapp/fact";
import { findPerson, type Person } from "./find-person";
import { findTraces } from "./find-traces";
import type { Forgetting } from "./place";
import { cutFromBodies, PLACES } from "./places";

const HIDE_AT_ONCE = 5000;
const ERASE_AT_ONCE = 500;

/** A step of the erasure's task. Deliveries go first, since an attempt in flight cannot record its excerpt once cancelled. */
export const eraseHiddenEvents: TaskStep = async (services, transaction, { id, workspaceId }) => {
  const seqs = await hiddenFor(transaction, id, ERASE_AT_ONCE);
  // Files go last and in steps of their own, so that a bucket that is down holds up nothing else.
  if (seqs.length === 0) {
    await removeDiscardedFiles(services, transaction, workspaceId);
    return { done: 0, isFinished: !(await hasDiscardedFiles(transaction, workspaceId)) };
  }
  const cancellation = { workspaceId, reason: "contact_erased", now: services.clock.now() } as const;
  const cancelled = await cancelSomeOfEvents(transaction, cancellation, seqs);
  // In a step of their own, which gives up the endpoints' locks.
  if (cancelled.done > 0 || !cancelled.isFinished) return { done: 0, isFinished: false };
  for (const place of PLACES) await place.finish?.(transaction, { workspaceId, seqs });
  const isFinished = seqs.length < ERASE_AT_ONCE && !(await hasDiscardedFiles(transaction, workspaceId));
  return { done: seqs.length, isFinished };
};

/** Gives how many deliveries of these events are unfinished. None of them will be sent. */
async function hide(db: Transaction, workspaceId: string, own: Trace[], taskId: string): Promise<number> {
  let unfinished = 0;
  for (const seqs of inChunks(
    own.map(({ seq }) => seq),
    HIDE_AT_ONCE,
  )) {
    await hideEvents(db, workspaceId, seqs, taskId);
    const [{ count }] = await db.$queryRaw<[{ count: number }]>`
      SELECT count(*)::int AS count FROM ${deliveriesOfEvents(workspaceId, seqs)} d WHERE finished_at IS NULL`;
    unfinished += count;
  }
  return unfinished;
}

/** Hides the person's own events after `afterSeq`, and cuts the person out of the others. */
async function forget(
  db: Transaction,
  whom: Pick<Forgetting, "workspaceId" | "vault" | "person" | "afterSeq">,
  taskId: string,
): Promise<Forgetting & { unfinished: number }> {
  const traces = await findTraces({ db, ...whom });
  const unfinished = await hide(db, whom.workspaceId, traces.own, taskId);
  const forgetting = { ...whom, ...traces, changed: new Set(traces.shared.map(({ seq }) => seq)) };
  for (const place of PLACES) await place.forget(db, forgetting);
  return { ...forgetting, unfinished };
}

/** One for each number that knew the person, as with `contact.created`, since an endpoint may take only one number. */
function erasedFacts(contact: ContactState, { contacts }: Person): Fact[] {
  const ids = new Set([contact, ...contacts].flatMap(({ id, mergedIds }) => [id, ...mergedIds]));
  const data = { contact: { id: contact.id, merged_ids: [...ids].filter((id) => id !== contact.id) } };
  const seenBy = contacts.flatMap(({ claims }) => claims).filter(({ kind }) => kind === "seen_by");
  const numbers = new Map(
    seenBy.map(({ value, wabaId = null }) => [value, { phoneNumberId: value, wabaId }]),
  );
  return [...(numbers.size > 0 ? numbers.values() : [{}])].map((number) =>
    raisedFact("contact.erased", data, number),
  );
}

/**
 * One transaction hides the person's own events and cuts the person out of all that stays, so they are gone from
 * every read and send when it commits. A task then removes what is hidden. Ingest and deliveries go on throughout,
 * while the inbox and new snapshots wait for the transaction.
 */
export async function eraseContact(context: Context, id: string): Promise<Erasure> {
  const { db, clock, vault, workspaceId } = context;
  const { erasure, raised } = await db.$transaction(async (transaction) => {
    const cursor = await lockInbox(transaction, workspaceId);
    const contact = await findContact(transaction, workspaceId, id);
    const lastSeq = await lastSeqOf(transaction, workspaceId);
    const whom = { workspaceId, vault, person: await findPerson(transaction, workspaceId, contact, cursor) };
    const task = { workspaceId, kind: "erase_contact", subjectId: contact.id, now: clock.now() } as const;
    const taskId = await startTask(transaction, task);
    const first = await forget(transaction, { ...whom, afterSeq: 0 }, taskId);
    const rounds = [first];

    // Meta may have repeated the person's facts meanwhile, or added to them. Later commits will see what is erased.
    if ((await lockHead(transaction, workspaceId)).lastSeq > lastSeq) {
      rounds.push(await forget(transaction, { ...whom, afterSeq: lastSeq }, taskId));
      await cutFromBodies(
        transaction,
        first,
        await bodiesRepeating(transaction, workspaceId, whom.person, lastSeq),
      );
    }
    const counts = {
      events_erased: rounds.reduce((sum, { own }) => sum + own.length, 0),
      events_redacted: rounds.reduce((sum, { shared }) => sum + shared.length, 0),
      deliveries_cancelled: rounds.reduce((sum, { unfinished }) => sum + unfinished, 0),
    };
    await transaction.task.update({ where: { id: taskId }, data: { total: counts.events_erased } });
    await recordAudit(transaction, context, {
      action: "contact.erased",
      targetId: contact.id,
      details: counts,
    });
    return {
      erasure: { id: contact.id, deleted: true, ...counts, task_id: taskId } as const,
      raised: await raiseEvents(context, transaction, workspaceId, erasedFacts(contact, whom.person)),
    };
  });
  raised.wake();
  await takeFirstSteps(context, erasure.task_id, eraseHiddenEvents);
  return erasure;
}

import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { dropStoredAnswers } from "@/lib/access/idempotency/forget-answers";
import type { Transaction } from "@/lib/base/db/database";
import { holdSnapshots } from "@/lib/delivery/snapshots/snapshot-lock";
import { findContact } from "@/lib/inbox/contacts/read-contacts";
import { lockInbox } from "@/lib/inbox/lock-inbox";
import type { Erasure } from "@/lib/inbox/schemas";
import { ERASED_CONTENT } from "@/lib/log/events/retention-window";
import { eraseFromBodies } from "./erase-from-bodies";
import { cancelUnfinished, eraseAnswers } from "./erase-from-deliveries";
import { eraseFromInbox } from "./erase-from-inbox";
import { findPerson } from "./find-person";
import { findTraces, type Traces } from "./find-traces";

/** A statement takes a limited number of values. */
const STUBS_AT_ONCE = 5000;

/** The hash of each dedupe key stays, so that ingest knows a retry from Meta and keeps it out. */
async function eraseFromEvents(db: Transaction, workspaceId: string, { own, shared }: Traces): Promise<void> {
  for (let start = 0; start < own.length; start += STUBS_AT_ONCE) {
    const seqs = own.slice(start, start + STUBS_AT_ONCE).map(({ seq }) => seq);
    await db.event.updateMany({ where: { workspaceId, seq: { in: seqs } }, data: ERASED_CONTENT });
  }
  for (const { seq, data } of shared)
    await db.event.updateMany({
      where: { workspaceId, seq },
      data: { data: new Uint8Array(data), isRedacted: true },
    });
}

/** All or nothing. Ingest and deliveries go on meanwhile, while the inbox and new snapshots wait. */
export function eraseContact(context: Context, id: string): Promise<Erasure> {
  const { db, workspaceId } = context;
  return db.$transaction(async (transaction) => {
    const { furthest } = await lockInbox(transaction, workspaceId);
    const contact = await findContact(transaction, workspaceId, id);
    await holdSnapshots(transaction, workspaceId);
    const person = await findPerson(transaction, workspaceId, contact, furthest);
    const traces = await findTraces(transaction, workspaceId, person);
    const { own, shared } = traces;

    const withSnapshotDropped = await eraseFromInbox(transaction, context, person, traces);
    const cancelled = await cancelUnfinished(
      transaction,
      context,
      own.map(({ seq }) => seq),
    );
    await eraseFromEvents(transaction, workspaceId, traces);
    const withRawChanged = await eraseFromBodies(transaction, workspaceId, person, traces);
    const deliveryIds = await eraseAnswers(transaction, workspaceId, [
      ...[...own, ...shared].map(({ seq }) => seq),
      ...withSnapshotDropped,
      ...withRawChanged,
    ]);
    await dropStoredAnswers(transaction, workspaceId, [...own.map((event) => event.id), ...deliveryIds]);

    const counts = {
      events_erased: own.length,
      events_redacted: shared.length,
      deliveries_cancelled: cancelled,
    };
    await recordAudit(transaction, context, {
      action: "contact.erased",
      targetId: contact.id,
      details: counts,
    });
    return { id: contact.id, deleted: true, ...counts };
  });
}

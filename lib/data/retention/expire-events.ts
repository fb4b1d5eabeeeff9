import { gatherCopies } from "@/lib/access/clients/parents-endpoints";
import { raiseAlert, type Raising } from "@/lib/base/alerting/raise-alert";
import { after, DAY } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Services } from "@/lib/base/process/services";
import type { StepResult } from "@/lib/base/tasks/tasks";
import type { Batch } from "@/lib/data/erasure/place";
import { deliveryIdsOf, PLACES } from "@/lib/data/erasure/places";
import { cancelSomeOfEvents } from "@/lib/delivery/backlog/cancel";
import { deleteStubsAt, markExpired } from "@/lib/log/store/cut";
import { firstSeqAt } from "@/lib/log/store/head";
import { labelsOf, oldestSeqOf } from "@/lib/log/store/read";
import { windowStart } from "@/lib/log/store/retention-window";
import { STUB_DAYS } from "./schemas";

/** Small, so that a batch holds its row locks only for a moment. */
const BATCH_EVENTS = 500;

/** The next batch from `firstSeq` on that stays below `endSeq`, if there is one. */
function nextBatch(workspaceId: string, firstSeq: number, endSeq: number): Batch | undefined {
  if (firstSeq >= endSeq) return undefined;
  return {
    workspaceId,
    seqs: Array.from({ length: Math.min(BATCH_EVENTS, endSeq - firstSeq) }, (_, index) => firstSeq + index),
  };
}

/** Comes before erasing, because an attempt in flight keeps no excerpt once its delivery is cancelled. */
async function cancelExpired({ db, clock }: Services, { workspaceId, seqs }: Batch): Promise<void> {
  const cancel = (transaction: Transaction): Promise<StepResult> =>
    cancelSomeOfEvents(transaction, { workspaceId, reason: "payload_expired", now: clock.now() }, seqs);
  while (!(await db.$transaction(cancel)).isFinished);
}

/** Covers what a worker cancelled before the purge came, but not the events that were erased on request. */
async function alertOfCancelled(transaction: Transaction, { workspaceId, seqs }: Batch): Promise<void> {
  const cancelled = await transaction.$queryRaw<{ subjectId: string; count: number }[]>`
    SELECT endpoint_id AS "subjectId", count(*)::int AS count FROM deliveries d
    WHERE workspace_id = ${workspaceId}::uuid AND event_seq = ANY (${seqs}::bigint[]) AND cancel_reason = 'payload_expired'
      AND (SELECT NOT "isErased" FROM ${labelsOf(workspaceId)} e WHERE seq = d.event_seq)
    GROUP BY endpoint_id ORDER BY endpoint_id`;
  const findings = cancelled.map((endpoint): Raising => ({
    workspaceId,
    kind: "deliveries_expired",
    ...endpoint,
  }));
  for (const finding of await gatherCopies(transaction, findings)) await raiseAlert(transaction, finding);
}

/** Turns the next batch of expired events into stubs, and says whether there was one. */
export async function eraseExpired(services: Services, workspaceId: string): Promise<boolean> {
  const { db } = services;
  const start = await windowStart({ ...services, workspaceId });
  const erasedSeq = Number((await db.purgeMark.findUnique({ where: { workspaceId } }))?.erasedSeq ?? 0);
  const batch = nextBatch(workspaceId, erasedSeq + 1, await firstSeqAt(db, workspaceId, start));
  if (!batch) return false;
  // Committed first, so that a window lengthened from here on cannot cover anything half erased.
  await db.$transaction((transaction) =>
    markExpired(transaction, workspaceId, erasedSeq + batch.seqs.length),
  );
  await cancelExpired(services, batch);
  await db.$transaction(async (transaction) => {
    const claimed = await transaction.purgeMark.updateMany({
      where: { workspaceId, erasedSeq },
      data: { erasedSeq: erasedSeq + batch.seqs.length },
    });
    if (claimed.count === 0) return;
    await alertOfCancelled(transaction, batch);
    for (const place of PLACES) await place.expire(transaction, batch);
  });
  return true;
}

/** Deletes the next batch of old stubs with their deliveries and attempts, and says whether there was one. */
export async function deleteStubs(services: Services, workspaceId: string): Promise<boolean> {
  const { db } = services;
  const mark = await db.purgeMark.findUnique({ where: { workspaceId } });
  const oldestSeq = mark && (await oldestSeqOf(db, workspaceId));
  if (!oldestSeq) return false;
  const keepFrom = after(await windowStart({ ...services, workspaceId }), -STUB_DAYS * DAY);
  const endSeq = Math.min(await firstSeqAt(db, workspaceId, keepFrom), Number(mark.erasedSeq) + 1);
  const batch = nextBatch(workspaceId, oldestSeq, endSeq);
  if (!batch) return false;
  // A replay to a paused endpoint may have been stored in the moment that its event was erased.
  await cancelExpired(services, batch);
  await db.$transaction(async (transaction) => {
    await transaction.$executeRaw`DELETE FROM attempts WHERE delivery_id = ANY (${deliveryIdsOf(batch)})`;
    await transaction.delivery.deleteMany({ where: { workspaceId, eventSeq: { in: batch.seqs } } });
    await deleteStubsAt(transaction, workspaceId, batch.seqs);
  });
  return true;
}

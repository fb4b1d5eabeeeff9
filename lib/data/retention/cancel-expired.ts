import { raiseAlert } from "@/lib/base/alerting/raise-alert";
import type { Transaction } from "@/lib/base/db/database";
import { Prisma } from "@/lib/base/db/generated/client";
import type { Services } from "@/lib/base/process/services";
import { cancelDeliveries } from "@/lib/delivery/backlog/cancel-deliveries";
import { holdEndpoint } from "@/lib/delivery/endpoints/hold-endpoint";
import { deliveryIdsOf, type SeqRange } from "./seq-range";

/** Comes before erasing, because an attempt in flight cannot record its excerpt once its delivery is cancelled. */
export async function cancelExpired({ db, clock }: Services, range: SeqRange): Promise<void> {
  const { workspaceId, firstSeq, lastSeq } = range;
  const waiting = await db.delivery.groupBy({
    by: ["endpointId"],
    where: { workspaceId, eventSeq: { gte: firstSeq, lte: lastSeq }, finishedAt: null },
  });
  for (const { endpointId } of waiting) {
    await db.$transaction(async (transaction) => {
      await holdEndpoint(transaction, workspaceId, endpointId);
      await cancelDeliveries(transaction, {
        workspaceId,
        endpointId,
        reason: "payload_expired",
        now: clock.now(),
        where: Prisma.sql`b.delivery_id = ANY (${deliveryIdsOf(range)})`,
      });
    });
  }
}

/** Covers what a worker cancelled before the purge came, but not the events that were erased on request. */
export async function alertOfCancelled(
  transaction: Transaction,
  { workspaceId, firstSeq, lastSeq }: SeqRange,
): Promise<void> {
  const cancelled = await transaction.$queryRaw<{ subjectId: string; count: number }[]>`
    SELECT endpoint_id AS "subjectId", count(*)::int AS count FROM deliveries d
    WHERE workspace_id = ${workspaceId}::uuid AND event_seq BETWEEN ${firstSeq}::bigint AND ${lastSeq}::bigint
      AND cancel_reason = 'payload_expired'
      AND (SELECT data IS NOT NULL FROM events WHERE workspace_id = d.workspace_id AND seq = d.event_seq)
    GROUP BY endpoint_id ORDER BY endpoint_id`;
  for (const endpoint of cancelled)
    await raiseAlert(transaction, { workspaceId, kind: "deliveries_expired", ...endpoint });
}

import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import { Prisma } from "@/lib/base/db/generated/client";
import { cancelDeliveries } from "@/lib/delivery/backlog/cancel-deliveries";
import { holdEndpoint } from "@/lib/delivery/endpoints/hold-endpoint";

/** Gives the number cancelled. An attempt in flight then has nowhere to record its excerpt. */
export async function cancelUnfinished(
  db: Transaction,
  { workspaceId, clock }: Context,
  seqs: bigint[],
): Promise<number> {
  const unfinished = await db.$queryRaw<{ endpointId: string; ids: string[] }[]>`
    SELECT endpoint_id AS "endpointId", array_agg(id) AS ids FROM deliveries
    WHERE workspace_id = ${workspaceId}::uuid AND event_seq = ANY (${seqs}::bigint[]) AND finished_at IS NULL
    GROUP BY endpoint_id ORDER BY endpoint_id`;
  let cancelled = 0;
  for (const { endpointId, ids } of unfinished) {
    await holdEndpoint(db, workspaceId, endpointId);
    cancelled += await cancelDeliveries(db, {
      workspaceId,
      endpointId,
      reason: "contact_erased",
      now: clock.now(),
      where: Prisma.sql`b.delivery_id = ANY (${ids}::text[])`,
    });
  }
  return cancelled;
}

/** A receiver may quote what it was sent. Gives the ids of the events' deliveries. */
export async function eraseAnswers(db: Transaction, workspaceId: string, seqs: bigint[]): Promise<string[]> {
  const deliveries = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM deliveries WHERE workspace_id = ${workspaceId}::uuid AND event_seq = ANY (${seqs}::bigint[])`;
  const ids = deliveries.map(({ id }) => id);
  await db.$executeRaw`
    UPDATE attempts SET body_excerpt = NULL, response_headers = NULL WHERE delivery_id = ANY (${ids}::text[])`;
  return ids;
}

import type { Transaction } from "@/lib/base/db/database";
import { Prisma } from "@/lib/base/db/generated/client";
import type { CancelReason } from "./schemas";

export interface Cancellation {
  workspaceId: string;
  endpointId: string;
  reason: CancelReason;
  now: Date;
  /** SQL that names some `b.delivery_id`. By default, all that is unfinished. */
  where?: Prisma.Sql;
}

/** Gives the number cancelled. The caller holds the endpoint's lock: see `lockEndpoint`. */
export function cancelDeliveries(
  transaction: Transaction,
  { workspaceId, endpointId, reason, now, where }: Cancellation,
): Promise<number> {
  // Named deliveries must be found by their key. The index by endpoint would walk its whole backlog.
  const chosen = where
    ? Prisma.sql`b.endpoint_id IS NOT DISTINCT FROM ${endpointId}::uuid AND ${where}`
    : Prisma.sql`b.endpoint_id = ${endpointId}::uuid`;
  return transaction.$executeRaw`
    WITH removed AS (DELETE FROM backlog b WHERE ${chosen} RETURNING b.delivery_id)
    UPDATE deliveries SET status = 'cancelled', cancel_reason = ${reason}, finished_at = ${now}
    WHERE workspace_id = ${workspaceId}::uuid AND id = ANY (ARRAY(SELECT delivery_id FROM removed))`;
}

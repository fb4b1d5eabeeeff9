import type { Transaction } from "@/lib/infra/db/database";
import { Prisma } from "@/lib/infra/db/generated/client";
import type { CancelReason } from "./schemas";

export interface Cancellation {
  workspaceId: string;
  endpointId: string;
  reason: CancelReason;
  now: Date;
  /** SQL over `backlog b`. By default, all that is unfinished. */
  where?: Prisma.Sql;
}

/** Gives the number cancelled. The caller holds the endpoint's lock: see `lockEndpoint`. */
export function cancelDeliveries(
  transaction: Transaction,
  { workspaceId, endpointId, reason, now, where = Prisma.sql`TRUE` }: Cancellation,
): Promise<number> {
  return transaction.$executeRaw`
    WITH removed AS (DELETE FROM backlog b WHERE b.endpoint_id = ${endpointId}::uuid AND ${where} RETURNING b.delivery_id)
    UPDATE deliveries SET status = 'cancelled', cancel_reason = ${reason}, finished_at = ${now}
    WHERE workspace_id = ${workspaceId}::uuid AND id = ANY (ARRAY(SELECT delivery_id FROM removed))`;
}

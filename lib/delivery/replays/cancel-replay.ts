import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { Prisma, type Replay as ReplayRow } from "@/lib/base/db/generated/client";
import type { Services } from "@/lib/base/process/services";
import { cancelDeliveries } from "@/lib/delivery/backlog/cancel-deliveries";
import { holdEndpoint } from "@/lib/delivery/endpoints/hold-endpoint";
import { getReplay } from "./get-replay";
import type { Replay } from "./schemas";

/** Recording waits for the endpoint's lock, so it is given up between batches. */
const BATCH = 1000;

export async function cancelUnfinished(
  { db, clock }: Services,
  { id, workspaceId, endpointId }: Pick<ReplayRow, "id" | "workspaceId" | "endpointId">,
): Promise<void> {
  const where = Prisma.sql`b.delivery_id = ANY (ARRAY(
    SELECT id FROM deliveries WHERE replay_id = ${id} AND status IN ('pending', 'failed') ORDER BY status LIMIT ${BATCH}))`;
  for (let cancelled = BATCH; cancelled > 0;) {
    cancelled = await db.$transaction(async (transaction) => {
      await holdEndpoint(transaction, workspaceId, endpointId);
      return cancelDeliveries(transaction, {
        workspaceId,
        endpointId,
        reason: "replay_cancelled",
        now: clock.now(),
        where,
      });
    });
  }
}

/** Older chains of the same events go on. A replay that has already completed is left as it is. */
export async function cancelReplay(context: Context, id: string): Promise<Replay> {
  const { db, clock, workspaceId } = context;
  const replay = await getReplay(context, id);
  if (replay.finished_at) return replay;
  await db.$transaction(async (transaction) => {
    const { count } = await transaction.replay.updateMany({
      where: { id, workspaceId, cancelledAt: null },
      data: { cancelledAt: clock.now() },
    });
    if (count > 0) await recordAudit(transaction, context, { action: "replay.cancelled", targetId: id });
  });
  await cancelUnfinished(context, { id, workspaceId, endpointId: replay.endpoint_id });
  return getReplay(context, id);
}

import { recordAudit } from "@/lib/audit/record-audit";
import type { Context } from "@/lib/auth/context";
import type { Deleted } from "@/lib/core/output";
import { lockEndpoint } from "@/lib/endpoints/get-endpoint";
import { lockLog } from "@/lib/events/lock-log";
import { cancelDeliveries } from "./cancel-deliveries";

/** Cancels what is unfinished. The endpoint's deliveries stay on record. */
export async function deleteEndpoint(context: Context, id: string): Promise<Deleted> {
  const { db, clock, workspaceId } = context;
  await db.$transaction(async (transaction) => {
    const { url } = await lockEndpoint(transaction, workspaceId, id);
    const cancellation = {
      workspaceId,
      endpointId: id,
      reason: "endpoint_deleted",
      now: clock.now(),
    } as const;
    // Twice, so that Meta waits only for what arrived during the first round, however large the backlog.
    let cancelled = await cancelDeliveries(transaction, cancellation);
    await lockLog(transaction, workspaceId);
    cancelled += await cancelDeliveries(transaction, cancellation);
    await transaction.endpoint.delete({ where: { id, workspaceId } });
    await recordAudit(transaction, context, {
      action: "endpoint.deleted",
      targetId: id,
      details: { host: new URL(url).host, cancelled },
    });
  });
  return { id, deleted: true };
}

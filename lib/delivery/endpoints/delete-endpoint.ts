import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import type { Deleted } from "@/lib/base/output";
import { cancelDeliveries } from "@/lib/delivery/backlog/cancel-deliveries";
import { lockLog } from "@/lib/log/events/lock-log";
import { lockEndpoint } from "./get-endpoint";

/** Cancels what is unfinished. The endpoint's deliveries stay on record. The caller holds the endpoint's lock. */
export async function removeEndpoint(
  transaction: Transaction,
  context: Context,
  { id, url }: EndpointRow,
): Promise<void> {
  const { clock, workspaceId } = context;
  const cancellation = { workspaceId, endpointId: id, reason: "endpoint_deleted", now: clock.now() } as const;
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
}

export async function deleteEndpoint(context: Context, id: string): Promise<Deleted> {
  await context.db.$transaction(async (transaction) => {
    const endpoint = await lockEndpoint(transaction, context.workspaceId, id);
    if (endpoint.connectionId !== null) {
      throw new PosternError(
        "conflict",
        "A connection forwards through this endpoint. Change that connection's mode, which deletes the endpoint.",
        { connection_id: endpoint.connectionId },
      );
    }
    await removeEndpoint(transaction, context, endpoint);
  });
  return { id, deleted: true };
}

import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import { notFound, PosternError } from "@/lib/base/errors";
import { cancelDeliveries } from "@/lib/delivery/backlog/cancel";
import { deliveriesWithIds } from "@/lib/delivery/backlog/find";
import { retryNow } from "@/lib/delivery/backlog/release";
import { lockEndpointRows } from "@/lib/delivery/backlog/rows";
import { getDelivery } from "./get-delivery";
import type { Delivery, DeliveryWithAttempts } from "./schemas";
import { showDeliveries } from "./show-deliveries";

/** Runs `change` on an unfinished delivery, under its endpoint's lock. */
async function move(
  context: Context,
  id: string,
  action: string,
  change: (transaction: Transaction, delivery: Delivery, now: Date) => Promise<unknown>,
): Promise<DeliveryWithAttempts> {
  const { db, clock, wakeups, workspaceId } = context;
  const { endpoint_id: endpointId } = await getDelivery(context, id);
  await db.$transaction(async (transaction) => {
    await lockEndpointRows(transaction, workspaceId, [endpointId]);
    const [delivery] = await showDeliveries(
      { ...context, db: transaction },
      deliveriesWithIds(workspaceId, [id]),
      1,
    );
    if (!delivery) throw notFound("delivery");
    if (delivery.finished_at !== null)
      throw new PosternError("conflict", `This delivery has ended: it is ${delivery.status}.`, {
        status: delivery.status,
      });
    await change(transaction, delivery, clock.now());
    await recordAudit(transaction, context, { action, targetId: id, details: { endpoint_id: endpointId } });
  });
  wakeups.wake({ workspaceId, endpointId });
  return getDelivery(context, id);
}

export function cancelDelivery(context: Context, deliveryId: string): Promise<DeliveryWithAttempts> {
  return move(context, deliveryId, "delivery.cancelled", (transaction, { endpoint_id: endpointId }, now) =>
    cancelDeliveries(transaction, { workspaceId: context.workspaceId, reason: "requested", now }, [
      { endpointId, deliveryId },
    ]),
  );
}

/** Brings the next attempt of the same chain forward, so unlike a replay it keeps its place in its line. */
export function retryDelivery(context: Context, deliveryId: string): Promise<DeliveryWithAttempts> {
  return move(
    context,
    deliveryId,
    "delivery.retried",
    async (transaction, { endpoint_id: endpointId, blocked_by }, now) => {
      if (blocked_by !== null)
        throw new PosternError(
          "conflict",
          `This delivery waits behind ${blocked_by}. Retry or cancel that one.`,
          { blocked_by },
        );
      await retryNow(transaction, { endpointId, deliveryId }, now);
      await transaction.endpoint.updateMany({
        where: { id: endpointId, workspaceId: context.workspaceId, nextProbeAt: { gt: now } },
        data: { nextProbeAt: now },
      });
    },
  );
}

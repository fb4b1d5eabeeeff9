import { recordAudit } from "@/lib/access/audit/record-audit";
import { maySee } from "@/lib/access/clients/parents-endpoints";
import type { Context } from "@/lib/access/context";
import { notFound, PosternError } from "@/lib/base/errors";
import { addReplays } from "@/lib/delivery/backlog/add";
import type { LeaseHolder } from "@/lib/delivery/backlog/choose";
import { findDelivery } from "@/lib/delivery/backlog/find";
import { lockEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import { getDelivery } from "@/lib/delivery/history/get-delivery";
import type { DeliveryWithAttempts } from "@/lib/delivery/history/schemas";
import { makeAttempt } from "@/lib/delivery/sending/attempt";
import { readEndpoint } from "@/lib/delivery/sending/endpoint-state";
import { leaseEnd, newLeaseId } from "@/lib/delivery/sending/lease-terms";
import { Leaser } from "@/lib/delivery/sending/leaser";
import { recordOutcomes } from "@/lib/delivery/sending/record-outcomes";
import { keptEventAt, payloadExpired } from "@/lib/log/store/retention-window";
import type { StoredEvent } from "@/lib/log/store/stored-event";

const NOT_SENDABLE = {
  disabled: "This endpoint is paused. Resume it, then replay.",
  pending_verification: "This endpoint is not verified. Verify it, then replay.",
};

async function findOriginal(
  context: Context,
  id: string,
): Promise<{ endpointId: string; event: StoredEvent }> {
  const { db, workspaceId } = context;
  const delivery = await findDelivery(db, workspaceId, id);
  if (!delivery || !maySee(context, delivery.endpointId)) throw notFound("delivery");
  const event = await keptEventAt(context, delivery.eventSeq);
  if (!event)
    throw payloadExpired("This event's content has expired or been erased, so it cannot be sent again.");
  if ((await db.endpoint.count({ where: { id: delivery.endpointId, workspaceId } })) === 0)
    throw new PosternError("not_found", "This delivery's endpoint has been deleted.", {
      reason: "endpoint_deleted",
    });
  return { endpointId: delivery.endpointId, event };
}

/** The worker's own steps. Should this process die among them, the lease runs out and a worker takes over. */
async function attemptNow(context: Context, holder: LeaseHolder): Promise<void> {
  const endpoint = await readEndpoint(context.hotSql, holder.endpointId, holder.leaseId, context.clock.now());
  const [parcel] = endpoint ? (await new Leaser(context, holder).lease(endpoint, 1, 1, "held")).parcels : [];
  if (!parcel) return;
  const { deliveryId } = parcel;
  const attempt = await makeAttempt(context, parcel);
  await recordOutcomes(context, holder, [
    { deliveryId, attemptCount: 0, ...(attempt ? { attempt } : { dueAt: context.clock.now() }) },
  ]);
}

/** Makes the first attempt of a new chain at once, even through an open circuit, and waits for it. */
export async function replayDelivery(context: Context, id: string): Promise<DeliveryWithAttempts> {
  const { db, clock, workspaceId } = context;
  const { endpointId, event } = await findOriginal(context, id);
  const leaseId = newLeaseId();
  const deliveryId = await db.$transaction(async (transaction) => {
    const endpoint = await lockEndpoint(transaction, workspaceId, endpointId);
    if (endpoint.status !== "active") throw new PosternError("conflict", NOT_SENDABLE[endpoint.status]);
    const createdAt = clock.now();
    const dueAt = leaseEnd(createdAt, endpoint, 1);
    const [made = ""] = await addReplays(transaction, endpoint, [event], {
      createdAt,
      dueAt,
      replay: { leaseId },
    });
    await recordAudit(transaction, context, {
      action: "delivery.replayed",
      targetId: id,
      details: { endpoint_id: endpointId, new_delivery_id: made },
    });
    return made;
  });
  await attemptNow(context, { workspaceId, endpointId, leaseId });
  return getDelivery(context, deliveryId);
}

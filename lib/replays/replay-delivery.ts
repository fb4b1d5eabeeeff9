import { recordAudit } from "@/lib/audit/record-audit";
import type { Context } from "@/lib/auth/context";
import { notFound, PosternError } from "@/lib/core/errors";
import { getDelivery } from "@/lib/deliveries/get-delivery";
import { FIRST_ATTEMPT_TIMEOUT_MS } from "@/lib/deliveries/retry-ladder";
import type { DeliveryWithAttempts } from "@/lib/deliveries/schemas";
import { makeAttempt } from "@/lib/deliveries/sending/attempt";
import { type LeaseHolder, newLeaseId } from "@/lib/deliveries/sending/lease-terms";
import { Leaser } from "@/lib/deliveries/sending/leaser";
import { recordOutcomes } from "@/lib/deliveries/sending/record-outcomes";
import { leaseHeld } from "@/lib/deliveries/sql/lease";
import { readEndpoint } from "@/lib/deliveries/sql/read-endpoint";
import { lockEndpoint } from "@/lib/endpoints/get-endpoint";
import { payloadExpired, windowStart } from "@/lib/events/retention-window";
import type { Event as EventRow } from "@/lib/infra/db/generated/client";
import { insertReplays } from "./insert-replays";

const NOT_SENDABLE = {
  disabled: "This endpoint is paused. Resume it, then replay.",
  pending_verification: "This endpoint is not verified. Verify it, then replay.",
};

async function findOriginal(context: Context, id: string): Promise<{ endpointId: string; event: EventRow }> {
  const { db, workspaceId } = context;
  const delivery = await db.delivery.findUnique({ where: { workspaceId_id: { workspaceId, id } } });
  if (!delivery) throw notFound("delivery");
  const event = await db.event.findUnique({
    where: { workspaceId_seq: { workspaceId, seq: delivery.eventSeq } },
  });
  if (!event?.data || event.createdAt < (await windowStart(context)))
    throw payloadExpired("This event's content has expired or been erased, so it cannot be sent again.");
  if ((await db.endpoint.count({ where: { id: delivery.endpointId, workspaceId } })) === 0)
    throw new PosternError("not_found", "This delivery's endpoint has been deleted.", {
      reason: "endpoint_deleted",
    });
  return { endpointId: delivery.endpointId, event };
}

/** The worker's own steps. Should this process die among them, the lease runs out and a worker takes over. */
async function attemptNow(context: Context, holder: LeaseHolder): Promise<void> {
  const [endpoint] = await context.hotSql.run(
    readEndpoint,
    holder.endpointId,
    holder.leaseId,
    context.clock.now(),
  );
  const [parcel] = endpoint
    ? (await new Leaser(context, holder).lease(endpoint, 1, 1, leaseHeld)).parcels
    : [];
  if (!parcel) return;
  const attempt = await makeAttempt(context, parcel, FIRST_ATTEMPT_TIMEOUT_MS);
  await recordOutcomes(context, holder, [{ deliveryId: parcel.deliveryId, attemptCount: 0, attempt }]);
}

/** Makes the first attempt of a new chain at once, even through an open circuit, and waits for it. */
export async function replayDelivery(context: Context, id: string): Promise<DeliveryWithAttempts> {
  const { db, clock, workspaceId } = context;
  const { endpointId, event } = await findOriginal(context, id);
  const leaseId = newLeaseId();
  const deliveryId = await db.$transaction(async (transaction) => {
    const endpoint = await lockEndpoint(transaction, workspaceId, endpointId);
    if (endpoint.status !== "active") throw new PosternError("conflict", NOT_SENDABLE[endpoint.status]);
    const [made = ""] = await insertReplays(transaction, {
      endpoint,
      events: [event],
      now: clock.now(),
      leaseId,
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

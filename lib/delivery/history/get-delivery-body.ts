import type { Context } from "@/lib/access/context";
import type { Delivery as DeliveryRow } from "@/lib/base/db/generated/client";
import { notFound, PosternError } from "@/lib/base/errors";
import { JsonText } from "@/lib/base/output";
import type { Format } from "@/lib/delivery/formats/format";
import { formatOf } from "@/lib/delivery/formats/formats";
import { needsRaw } from "@/lib/delivery/matching/subscription";
import { loadSnapshots } from "@/lib/delivery/snapshots/load-snapshots";
import { loadBodies } from "@/lib/log/events/read-envelopes";
import { payloadExpired, windowStart } from "@/lib/log/events/retention-window";

async function shapeOf(
  { db, workspaceId }: Context,
  delivery: DeliveryRow,
  number: number | undefined,
): Promise<{ format: Format; withRaw: boolean }> {
  if (number === undefined) {
    const endpoint = await db.endpoint.findUnique({ where: { id: delivery.endpointId, workspaceId } });
    return { format: formatOf(endpoint ?? {}), withRaw: endpoint === null || needsRaw(endpoint) };
  }
  const attempt = await db.attempt.findUnique({
    where: { deliveryId_number: { deliveryId: delivery.id, number }, workspaceId },
  });
  if (!attempt) throw new PosternError("not_found", `This delivery has no attempt ${number}.`);
  return { format: formatOf(attempt), withRaw: attempt.includedRaw };
}

async function snapshotOf(context: Context, seq: number): Promise<Uint8Array> {
  const snapshot = (await loadSnapshots(context, context.workspaceId, [seq])).get(seq);
  if (snapshot) return snapshot;
  throw new PosternError("unavailable", "The inbox has yet to reach this event. Try again shortly.", {
    retry_after_seconds: 1,
  });
}

/** The very bytes that an attempt sent. They are not stored, since the event gives the same ones every time. */
export async function getDeliveryBody(
  context: Context,
  id: string,
  attemptNumber: number | undefined,
): Promise<JsonText> {
  const { db, workspaceId } = context;
  const delivery = await db.delivery.findUnique({ where: { workspaceId_id: { workspaceId, id } } });
  if (!delivery) throw notFound("delivery");
  const event = await db.event.findUnique({
    where: { workspaceId_seq: { workspaceId, seq: delivery.eventSeq } },
  });
  if (!event?.data || event.createdAt < (await windowStart(context)))
    throw payloadExpired("This event's content has expired or been erased.");
  const { format, withRaw } = await shapeOf(context, delivery, attemptNumber);
  const bodies = withRaw ? await loadBodies(context, [event.bodySeq]) : undefined;
  const snapshot = format.needsSnapshot ? await snapshotOf(context, Number(event.seq)) : undefined;
  return new JsonText(format.body({ ...event, snapshot }, bodies && (bodies.get(event.bodySeq) ?? null)));
}

import type { Context } from "@/lib/access/context";
import type { Attempt as AttemptRow, Delivery as DeliveryRow } from "@/lib/base/db/generated/client";
import { sql } from "@/lib/base/db/sql";
import { notFound, PosternError } from "@/lib/base/errors";
import type { AttemptError } from "@/lib/base/http/attempt-errors";
import { showAnswer } from "@/lib/base/http/show-answer";
import { JsonText } from "@/lib/base/output";
import type { Format } from "@/lib/delivery/formats/format";
import { formatOf } from "@/lib/delivery/formats/formats";
import { deliveryBody, deliveryHeaders, needsRaw } from "@/lib/delivery/requests/build-request";
import { loadSnapshots } from "@/lib/delivery/snapshots/load-snapshots";
import { eventsAt, readBodies } from "@/lib/log/store/read";
import { keptEventAt, payloadExpired, windowStart } from "@/lib/log/store/retention-window";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import type { Attempt, DeliveryWithAttempts } from "./schemas";
import { showDeliveries } from "./show-deliveries";

function showAttempt(attempt: AttemptRow, event: StoredEvent): Attempt {
  const { number, startedAt } = attempt;
  return {
    number,
    started_at: startedAt.toISOString(),
    url: attempt.url,
    request_headers: {
      ...deliveryHeaders(formatOf(attempt), event, attempt),
      ...(attempt.requestHeaders as Record<string, string>),
    },
    ...showAnswer({
      httpStatus: attempt.httpStatus,
      error: attempt.error as AttemptError | null,
      headers: attempt.responseHeaders as Record<string, string> | null,
      excerpt: attempt.bodyExcerpt,
      durationMs: attempt.durationMs,
    }),
  };
}

export async function getDelivery(context: Context, id: string): Promise<DeliveryWithAttempts> {
  const { db, workspaceId } = context;
  const [delivery] = await showDeliveries(context, sql`d.id = ${id}`, 1);
  if (!delivery) throw notFound("delivery");
  const [[event], start, attempts] = await Promise.all([
    eventsAt(db, workspaceId, [delivery.event_seq]),
    windowStart(context),
    // An attempt recorded since the delivery was read would contradict its status.
    db.attempt.findMany({
      where: { workspaceId, deliveryId: id, number: { lte: delivery.attempt_count } },
      orderBy: { number: "asc" },
    }),
  ]);
  if (!event) throw notFound("delivery");
  // A receiver may quote what it was sent, and the purge or an erasure's task may have yet to reach its answers.
  const isExpired = event.createdAt < start;
  const withheld = {
    ...(isExpired && { requestHeaders: {} }),
    ...((isExpired || event.data === null) && { responseHeaders: null, bodyExcerpt: null }),
  };
  return {
    ...delivery,
    attempts: attempts.map((attempt) => showAttempt({ ...attempt, ...withheld }, event)),
  };
}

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
  const event = await keptEventAt(context, Number(delivery.eventSeq));
  if (!event) throw payloadExpired("This event's content has expired or been erased.");

  const { format, withRaw } = await shapeOf(context, delivery, attemptNumber);
  const bodies = withRaw ? await readBodies(db, workspaceId, [event.bodySeq]) : undefined;
  const snapshot = format.needsSnapshot ? await snapshotOf(context, event.seq) : undefined;
  const raw = bodies && (bodies.get(event.bodySeq) ?? null);
  return new JsonText(deliveryBody(format, { event: { ...event, snapshot }, raw }));
}

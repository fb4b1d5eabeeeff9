import type { Context } from "@/lib/access/context";
import { Prisma, type Attempt as AttemptRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { showAnswer } from "@/lib/base/http/answer";
import type { AttemptError } from "@/lib/base/http/attempt-errors";
import { formatOf } from "@/lib/delivery/formats/formats";
import { windowStart } from "@/lib/log/events/retention-window";
import type { Attempt, Delivery, DeliveryWithAttempts } from "./schemas";
import { showDeliveries } from "./show-deliveries";

function showAttempt(attempt: AttemptRow, delivery: Delivery, receivedAt: Date): Attempt {
  const { number, startedAt } = attempt;
  return {
    number,
    started_at: startedAt.toISOString(),
    url: attempt.url,
    request_headers: {
      ...formatOf(attempt).headers({
        eventId: delivery.event_id,
        eventType: delivery.event_type,
        deliveryId: delivery.id,
        number,
        receivedAt,
        startedAt,
      }),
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
  const [delivery] = await showDeliveries(context, Prisma.sql`d.id = ${id}`, 1);
  if (!delivery) throw notFound("delivery");
  const [{ receivedAt, createdAt }, start, attempts] = await Promise.all([
    db.event.findUniqueOrThrow({
      where: { workspaceId_seq: { workspaceId, seq: delivery.event_seq } },
      select: { receivedAt: true, createdAt: true },
    }),
    windowStart(context),
    // An attempt recorded since the delivery was read would contradict its status.
    db.attempt.findMany({
      where: { workspaceId, deliveryId: id, number: { lte: delivery.attempt_count } },
      orderBy: { number: "asc" },
    }),
  ]);
  const expired = createdAt < start ? { requestHeaders: {}, responseHeaders: null, bodyExcerpt: null } : {};
  return {
    ...delivery,
    attempts: attempts.map((attempt) => showAttempt({ ...attempt, ...expired }, delivery, receivedAt)),
  };
}

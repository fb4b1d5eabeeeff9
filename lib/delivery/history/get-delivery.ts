import { maySee } from "@/lib/access/clients/parents-endpoints";
import type { Context } from "@/lib/access/context";
import { notFound, PosternError } from "@/lib/base/errors";
import type { AttemptError } from "@/lib/base/http/attempt-errors";
import { JsonText, PlainText } from "@/lib/base/output";
import { NOT_KEPT, readAttempts, type StoredAttempt } from "@/lib/delivery/backlog/attempts";
import { deliveriesWithIds, findDelivery } from "@/lib/delivery/backlog/find";
import { formatOf } from "@/lib/delivery/formats/formats";
import {
  deliveryBody,
  deliveryHeaders,
  needsRaw,
  overlaid,
  transformFor,
  WORKSPACE_HEADER,
} from "@/lib/delivery/requests/build-request";
import { openDestination } from "@/lib/delivery/requests/destination";
import { loadPayload } from "@/lib/delivery/requests/load-payload";
import { showOutcome } from "@/lib/delivery/requests/send-request";
import { CALLERS_PATIENCE_MS, sandboxBusy } from "@/lib/delivery/transforms/run-transform";
import type { Transformed, TransformFailure } from "@/lib/delivery/transforms/schemas";
import { eventsAt } from "@/lib/log/store/read";
import { keptEventAt, payloadExpired, windowStart } from "@/lib/log/store/retention-window";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import type { Attempt, DeliveryWithAttempts } from "./schemas";
import { showDeliveries } from "./show-deliveries";

/** It is empty once it has been erased. */
function transformedIn({ transformed }: StoredAttempt): Partial<Transformed & TransformFailure> | undefined {
  return transformed === null ? undefined : (JSON.parse(transformed) as object);
}

function headersAsSent(attempt: StoredAttempt, event: StoredEvent): Record<string, string> {
  if (attempt.error === "transform_error") return {};
  const { [WORKSPACE_HEADER]: workspace = "", ...released } = deliveryHeaders(
    formatOf(attempt),
    event,
    attempt,
  );
  const headers = {
    ...released,
    ...(attempt.namedWorkspace && { [WORKSPACE_HEADER]: workspace }),
    ...attempt.requestHeaders,
  };
  return overlaid(headers, transformedIn(attempt)?.headers ?? {});
}

function showAttempt(attempt: StoredAttempt, event: StoredEvent): Attempt {
  const answer = {
    httpStatus: attempt.httpStatus,
    error: attempt.error as AttemptError | null,
    headers: attempt.responseHeaders,
    excerpt: attempt.excerpt,
    durationMs: attempt.durationMs,
  };
  return {
    number: attempt.number,
    started_at: attempt.startedAt.toISOString(),
    url: attempt.url,
    request_headers: headersAsSent(attempt, event),
    is_transformed: attempt.transformed !== null,
    ...showOutcome(answer, transformedIn(attempt)),
  };
}

export async function getDelivery(context: Context, id: string): Promise<DeliveryWithAttempts> {
  const { db, workspaceId } = context;
  const [delivery] = await showDeliveries(context, deliveriesWithIds(context.workspaceId, [id]), 1);
  if (!delivery) throw notFound("delivery");
  const [[event], start, attempts] = await Promise.all([
    eventsAt(db, workspaceId, [delivery.event_seq]),
    windowStart(context),
    // An attempt recorded since the delivery was read would contradict its status.
    readAttempts(db, workspaceId, id, { lte: delivery.attempt_count }),
  ]);
  if (!event) throw notFound("delivery");
  // A receiver may quote what it was sent, and the purge or an erasure's task may have yet to reach its answers.
  const isExpired = event.createdAt < start;
  const isGone = isExpired || event.data === null;
  const shown = (attempt: StoredAttempt): StoredAttempt => ({
    ...attempt,
    ...(isExpired && { requestHeaders: {} }),
    ...(isGone && { responseHeaders: null, excerpt: null, transformed: attempt.transformed && NOT_KEPT }),
  });
  return {
    ...delivery,
    attempts: attempts.map((attempt) => showAttempt(shown(attempt), event)),
  };
}

async function bodyOfAttempt(
  context: Context,
  deliveryId: string,
  number: number,
  event: StoredEvent,
): Promise<JsonText | PlainText> {
  const { db, workspaceId } = context;
  const [attempt] = await readAttempts(db, workspaceId, deliveryId, number);
  if (!attempt) throw new PosternError("not_found", `This delivery has no attempt ${number}.`);
  if (attempt.error === "transform_error")
    throw new PosternError("not_found", "The transform failed, so this attempt sent nothing.", {
      reason: "transform_error",
    });
  const transformed = transformedIn(attempt);
  if (transformed?.body !== undefined) return new PlainText(transformed.body);
  if (transformed) throw payloadExpired("What the transform made for this attempt is no longer kept.");
  const format = formatOf(attempt);
  return new JsonText(deliveryBody(format, await loadPayload(context, event, format, attempt.includedRaw)));
}

async function nextBody(
  context: Context,
  endpointId: string,
  event: StoredEvent,
): Promise<JsonText | PlainText> {
  const { db, clock, vault, workspaceId } = context;
  const endpoint = await db.endpoint.findUnique({ where: { id: endpointId, workspaceId } });
  const format = formatOf(endpoint ?? {});
  const payload = await loadPayload(context, event, format, endpoint === null || needsRaw(endpoint));
  const startBy = performance.now() + CALLERS_PATIENCE_MS;
  const run =
    endpoint &&
    (await transformFor(context, openDestination(vault, endpoint, clock.now()), payload, startBy));
  if (run === "late") throw sandboxBusy();
  if (run && "error" in run)
    throw new PosternError("not_found", `The transform fails on this event. ${run.error}`, {
      reason: "transform_error",
    });
  return run ? new PlainText(run.body) : new JsonText(deliveryBody(format, payload));
}

/** The very bytes that an attempt sent. Only a transform's are stored, since the event gives the same ones every time. */
export async function getDeliveryBody(
  context: Context,
  id: string,
  attemptNumber: number | undefined,
): Promise<JsonText | PlainText> {
  const { db, workspaceId } = context;
  const delivery = await findDelivery(db, workspaceId, id);
  if (!delivery || !maySee(context, delivery.endpointId)) throw notFound("delivery");
  const event = await keptEventAt(context, delivery.eventSeq);
  if (!event) throw payloadExpired("This event's content has expired or been erased.");

  return attemptNumber === undefined
    ? nextBody(context, delivery.endpointId, event)
    : bodyOfAttempt(context, id, attemptNumber, event);
}

import { seenEndpoints } from "@/lib/access/clients/parents-endpoints";
import type { Context } from "@/lib/access/context";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { JsonText } from "@/lib/base/output";
import { deliveriesOfEvents } from "@/lib/delivery/backlog/find";
import { MISMATCHES, mismatchOf, mismatchOfLabel } from "@/lib/delivery/matching/subscription";
import { envelopeParts } from "@/lib/log/events/envelope";
import { eventWithId, readBodies, timesReceived } from "@/lib/log/store/read";
import { windowStart, withinWindow } from "@/lib/log/store/retention-window";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import type { SkippedEndpoint } from "./schemas";
import { showDeliveries } from "./show-deliveries";

const MAX_DELIVERIES = 200;

const EXPLANATIONS: Record<SkippedEndpoint["reason"], string> = {
  created_later: "The endpoint was created after this event.",
  not_verified: "The endpoint had not been verified when this event arrived.",
  ...MISMATCHES,
  subscribed_later: "The endpoint's subscription or filter did not take this event when it arrived.",
};

function reasonFor(endpoint: EndpointRow, event: StoredEvent): SkippedEndpoint["reason"] {
  if (endpoint.collectsFromSeq === null || endpoint.collectsFromSeq > event.seq) {
    return endpoint.createdAt > event.createdAt ? "created_later" : "not_verified";
  }
  // No filter can judge a stub.
  return (event.data === null ? mismatchOfLabel : mismatchOf)(endpoint, event) ?? "subscribed_later";
}

async function skippedEndpoints(
  { db, workspaceId, side }: Context,
  event: StoredEvent,
): Promise<SkippedEndpoint[]> {
  const served = await db.$queryRaw<{ endpointId: string }[]>`
    SELECT DISTINCT endpoint_id AS "endpointId" FROM ${deliveriesOfEvents(workspaceId, [event.seq])} d`;
  const endpoints = await db.endpoint.findMany({
    where: {
      workspaceId,
      ...seenEndpoints({ side }),
      id: { notIn: served.map(({ endpointId }) => endpointId) },
    },
    orderBy: { createdAt: "desc" },
  });
  return endpoints.map((endpoint) => {
    const reason = reasonFor(endpoint, event);
    return { endpoint_id: endpoint.id, reason, explanation: EXPLANATIONS[reason] };
  });
}

/** The envelope, with where the event went and where it did not. */
export async function getEventDetail(context: Context, id: string, includeRaw: boolean): Promise<JsonText> {
  const { db, workspaceId } = context;
  const stored = await eventWithId(db, workspaceId, id);
  if (!stored) throw notFound("event");
  const event = withinWindow(stored, await windowStart(context));
  const [bodies, times, deliveries, skipped] = await Promise.all([
    includeRaw ? readBodies(db, workspaceId, [event.bodySeq]) : undefined,
    timesReceived(db, workspaceId, [event.seq]),
    showDeliveries(context, deliveriesOfEvents(workspaceId, [event.seq]), MAX_DELIVERIES),
    skippedEndpoints(context, event),
  ]);
  return new JsonText(
    envelopeParts(event, bodies && (bodies.get(event.bodySeq) ?? null), {
      source_id: event.sourceId,
      received_at: event.receivedAt,
      times_received: times.get(event.seq),
      deliveries,
      skipped_endpoints: skipped,
    }),
  );
}

import type { Context } from "@/lib/access/context";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { sql } from "@/lib/base/db/sql";
import { notFound } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { maskHeaders } from "@/lib/delivery/formats/custom-headers";
import { MISMATCHES, mismatchOf, mismatchOfLabel, passesFilter } from "@/lib/delivery/matching/subscription";
import { buildRequest, needsRaw, transformFor } from "@/lib/delivery/requests/build-request";
import { openDestination } from "@/lib/delivery/requests/destination";
import { loadPayload } from "@/lib/delivery/requests/load-payload";
import { CALLERS_PATIENCE_MS, sandboxBusy } from "@/lib/delivery/transforms/run-transform";
import { eventWithId, readEvents } from "@/lib/log/store/read";
import { firstKeptSeq, payloadExpired, windowStart, withinWindow } from "@/lib/log/store/retention-window";
import { filterText } from "./delivery-options";
import { findEndpoint } from "./get-endpoint";
import type { FilterTrial, Preview, PreviewInput } from "./schemas";

const TRIED_EVENTS = 200;
const TRIED_BYTES = 8 * 1024 * 1024;

/** The endpoint as it would be with these. */
async function draftOf(
  { db, workspaceId }: Context,
  id: string,
  { filter, transform }: Partial<PreviewInput>,
): Promise<EndpointRow> {
  const saved = await findEndpoint(db, workspaceId, id);
  return {
    ...saved,
    filter: filter === undefined ? saved.filter : (filterText(filter) ?? null),
    transform: transform === undefined ? saved.transform : transform,
  };
}

/** What the endpoint would be sent for one event. Nothing is sent or stored. */
export async function preview(context: Context, id: string, input: PreviewInput): Promise<Preview> {
  const { db, clock, vault, workspaceId } = context;
  const endpoint = await draftOf(context, id, input);
  const stored = await eventWithId(db, workspaceId, input.event_id);
  if (!stored) throw notFound("event");
  const event = withinWindow(stored, await windowStart(context));
  if (event.data === null) throw payloadExpired("This event's content has expired or been erased.");

  const mismatch = mismatchOf(endpoint, event);
  const verdict = { event_id: event.id, matches: !mismatch, why_not: mismatch ? MISMATCHES[mismatch] : null };
  const nothing = { ...verdict, body: null, headers: {}, logs: [], error: null };
  if (mismatch === "not_in_format") return nothing;

  const startedAt = clock.now();
  const destination = openDestination(vault, endpoint, startedAt);
  const payload = await loadPayload(context, event, destination.format, needsRaw(endpoint));
  const run = await transformFor(context, destination, payload, performance.now() + CALLERS_PATIENCE_MS);
  if (run === "late") throw sandboxBusy();
  if (run && "error" in run) return { ...nothing, ...run };
  const unsigned = {
    ...destination,
    format: { ...destination.format, sign: () => ({}) },
    previous: undefined,
    customHeaders: maskHeaders(destination.customHeaders),
  };
  const attempt = { workspaceId, deliveryId: newId("dlv", startedAt), number: 1, startedAt };
  const { body, headers } = buildRequest(unsigned, payload, attempt, run);
  return { ...nothing, body: Buffer.concat(body).toString(), headers, logs: run?.logs ?? [] };
}

/** Which of the latest events a filter lets through. */
export async function tryFilter(
  context: Context,
  id: string,
  input: Pick<PreviewInput, "filter">,
): Promise<FilterTrial> {
  const endpoint = await draftOf(context, id, input);
  const { events } = await readEvents(context.db, context.workspaceId, {
    where: sql`e.seq >= ${await firstKeptSeq(context)}::bigint`,
    order: "desc",
    limit: TRIED_EVENTS,
    maxBytes: TRIED_BYTES,
  });
  return {
    events: events
      .filter((event) => event.data !== null && mismatchOfLabel(endpoint, event) === undefined)
      .map((event) => ({
        id: event.id,
        seq: event.seq,
        type: event.type,
        created_at: event.createdAt.toISOString(),
        matches: passesFilter(endpoint.filter, event),
      })),
  };
}

import { Prisma, type Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { formatOf } from "@/lib/delivery/formats/formats";
import { typeCondition } from "@/lib/log/events/type-condition";
import { EVENT_TYPES } from "@/lib/whatsapp/catalogue";
import type { ReplayableStatus, ReplayFilters } from "./schemas";

const { sql, join } = Prisma;

export interface ReplayRequest {
  endpoint: EndpointRow;
  filters: ReplayFilters;
  /** When the call arrived, before it waited for another. */
  askedAt: Date;
}

export interface Match {
  seq: bigint;
  type: string;
  isErased: boolean;
  isInProgress: boolean;
}

/** The rule of `mismatchOf` as SQL. A stub has lost its number, so only a delivery shows that it was for this endpoint. */
function subscriptionCondition(endpoint: EndpointRow): Prisma.Sql {
  const { id, eventTypes, phoneNumberIds } = endpoint;
  const notInFormat = EVENT_TYPES.map(({ name }) => name).filter(
    (type) => formatOf(endpoint).takes?.(type) === false,
  );
  const hadDelivery = sql`EXISTS (
    SELECT FROM (
      SELECT endpoint_id FROM deliveries WHERE workspace_id = e.workspace_id AND event_seq = e.seq OFFSET 0
    ) chains WHERE endpoint_id = ${id}::uuid
  )`;
  const ofNumber =
    phoneNumberIds.length === 0
      ? sql`TRUE`
      : sql`(e.phone_number_id = ANY (${phoneNumberIds}::text[]) OR (e.data IS NULL AND ${hadDelivery}))`;
  return sql`e.type <> ALL (${notInFormat}::text[]) AND
    CASE WHEN e.only_endpoint_id IS NULL THEN ${typeCondition(sql`lower(e.type)`, eventTypes)} AND ${ofNumber}
    ELSE e.only_endpoint_id = ${id}::uuid END`;
}

/** Failures have an index of their own and what is pending is in the backlog, so looking for them need not walk the log. */
function eventsToLookAt(
  { id, workspaceId }: EndpointRow,
  statuses: ReplayFilters["status"],
  inRange: Prisma.Sql,
): Prisma.Sql {
  const isCommon = (status: ReplayableStatus): boolean => status === "succeeded" || status === "missing";
  if (!statuses || statuses.some(isCommon))
    return sql`(SELECT *, seq AS place FROM events WHERE workspace_id = ${workspaceId}::uuid AND seq ${inRange}) e`;
  return sql`(
    SELECT DISTINCT event_seq AS place FROM (
      SELECT event_seq, endpoint_id FROM deliveries
      WHERE workspace_id = ${workspaceId}::uuid AND status <> 'succeeded' AND status <> 'pending'
        AND status IN (${join(statuses)})
      UNION ALL
      SELECT event_seq, endpoint_id FROM backlog
      WHERE ${statuses.includes("pending")}::boolean AND endpoint_id = ${id}::uuid AND attempt_count = 0
      OFFSET 0
    ) unsuccessful
    WHERE endpoint_id = ${id}::uuid AND event_seq ${inRange} ORDER BY place
  ) failures
  CROSS JOIN LATERAL (SELECT * FROM events WHERE workspace_id = ${workspaceId}::uuid AND seq = place LIMIT 1) e`;
}

/**
 * A replay that finished after this call arrived ran at the same time as it. One that waits for a retry is
 * replaced only by a call that asks for failed deliveries.
 */
function inProgressCondition({ filters, askedAt }: ReplayRequest): Prisma.Sql {
  const unfinished = filters.status?.includes("failed")
    ? sql`latest.status = 'pending'`
    : sql`latest.finished_at IS NULL`;
  return sql`(latest.is_replay AND (${unfinished} OR latest.finished_at > ${askedAt})) IS TRUE`;
}

/** SQL for the `Match`es from `firstSeq` up to but not including `endSeq`, oldest first. */
export function matchingEvents(request: ReplayRequest, firstSeq: number, endSeq: number): Prisma.Sql {
  const { endpoint, filters } = request;
  const inRange = sql`BETWEEN ${firstSeq}::bigint AND ${endSeq - 1}::bigint`;
  return sql`
    SELECT e.seq, e.type, e.data IS NULL AS "isErased", ${inProgressCondition(request)} AS "isInProgress"
    FROM ${eventsToLookAt(endpoint, filters.status, inRange)}
    LEFT JOIN LATERAL (
      -- OFFSET 0 keeps the planner on the index by event, away from the one that is already in order of id.
      SELECT * FROM (
        SELECT id, endpoint_id, status, is_replay, finished_at FROM deliveries
        WHERE workspace_id = e.workspace_id AND event_seq = e.seq OFFSET 0
      ) chains
      WHERE endpoint_id = ${endpoint.id}::uuid AND status <> 'cancelled' ORDER BY id DESC LIMIT 1
    ) latest ON TRUE
    WHERE ${subscriptionCondition(endpoint)} AND ${typeCondition(sql`e.type`, filters.event_types ?? ["*"])}
      AND ${filters.status ? sql`coalesce(latest.status::text, 'missing') IN (${join(filters.status)})` : sql`TRUE`}
    ORDER BY place`;
}

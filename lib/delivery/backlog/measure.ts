import { SECOND } from "@/lib/base/clock";
import { join, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { timeOfId } from "@/lib/base/ids";
import type { EndpointKey } from "@/lib/base/queue/queues";
import { DELIVERIES_OF_ENTRY } from "./bundles";
import { frontOf } from "./lines";
import { inOrder, IS_UNLEASED, PRIORITY, QUEUES, queuesOf, rowOf } from "./rows";

export interface BacklogSize {
  size: number;
  oldest_at: string | null;
  age_seconds: number | null;
}

/** SQL for the id of an endpoint's oldest unfinished delivery. */
export function oldestUnfinishedOf(endpointId: Sql): Sql {
  return sql`(SELECT delivery_id FROM backlog WHERE endpoint_id = ${endpointId} ORDER BY delivery_id LIMIT 1)`;
}

/** The size comes from the statistics' totals, so a large backlog is never counted. */
export async function readBacklog(
  db: SqlRunner,
  { id, workspaceId }: { id: string; workspaceId: string },
  now: Date,
): Promise<BacklogSize> {
  const [row] = await db.$queryRaw<{ size: number; oldest: string | null }[]>`
    SELECT sum(amount)::int AS size, CASE WHEN sum(amount) > 0 THEN ${oldestUnfinishedOf(sql`${id}::uuid`)} END AS oldest
    FROM stat_totals
    WHERE workspace_id = ${workspaceId}::uuid AND endpoint_id = ${id}::uuid AND measure IN ('live:waiting', 'replay:waiting')`;
  if (!row?.oldest) return { size: 0, oldest_at: null, age_seconds: null };
  const oldestAt = timeOfId(row.oldest);
  return {
    size: row.size,
    oldest_at: new Date(oldestAt).toISOString(),
    age_seconds: Math.max(0, Math.floor((now.getTime() - oldestAt) / SECOND)),
  };
}

function firstDueAt(endpointId: Sql, among: Sql, queues = QUEUES): Sql {
  const firsts = inOrder(queues).map(
    (queue) =>
      sql`(SELECT due_at FROM backlog WHERE endpoint_id = ${endpointId} AND ${queue} AND ${among} ORDER BY due_at LIMIT 1)`,
  );
  return sql`least(${join(firsts)})`;
}

/** Leaves out the ends of leases: their holders say what comes next, and the sweep covers holders that died. */
export async function nextDueAt(db: SqlRunner, endpointId: string): Promise<Date | null> {
  const [{ dueAt }] = await db.$queryRaw<[{ dueAt: Date | null }]>`
    SELECT ${firstDueAt(sql`${endpointId}::uuid`, IS_UNLEASED)} AS "dueAt"`;
  return dueAt;
}

/** One look-up, where `firstDueAt` takes one for each queue. */
export function hasBacklog(endpointId: Sql): Sql {
  return sql`${oldestUnfinishedOf(endpointId)} IS NOT NULL`;
}

/** Of every workspace: the active endpoints with a delivery or a circuit's tick that is due. */
export function overdueEndpoints(db: SqlRunner, now: Date): Promise<EndpointKey[]> {
  return db.$queryRaw`
    SELECT workspace_id AS "workspaceId", id AS "endpointId" FROM endpoints e
    WHERE status = 'active' AND ${now}::timestamptz >= least(next_probe_at,
      CASE WHEN ${hasBacklog(sql`e.id`)} THEN ${firstDueAt(sql`e.id`, sql`TRUE`)} END)`;
}

export async function endpointsWithBacklog(db: SqlRunner, ids: string[]): Promise<Set<string>> {
  const found = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM unnest(${ids}::uuid[]) id WHERE ${hasBacklog(sql`id`)}`;
  return new Set(found.map(({ id }) => id));
}

export interface BacklogAges {
  endpointId: string;
  /** The oldest unfinished delivery. */
  oldestId: string;
  /** On the endpoint's own clock: since when the oldest that is not parked has been sendable. */
  sendableFrom: Date | null;
  firstDueAt: Date | null;
  isBeingSent: boolean;
}

/** Of every workspace. It hops from one endpoint's rows to the next, so an endpoint with no backlog costs nothing. */
export function backlogAges(db: SqlRunner, now: Date): Promise<BacklogAges[]> {
  const own = sql`endpoint_id = waiting.id`;
  return db.$queryRaw`
    WITH RECURSIVE waiting(id, oldest_id) AS (
      (SELECT endpoint_id, delivery_id FROM backlog ORDER BY endpoint_id, delivery_id LIMIT 1)
      UNION ALL
      SELECT next.* FROM waiting, LATERAL (
        SELECT endpoint_id, delivery_id FROM backlog WHERE endpoint_id > waiting.id ORDER BY endpoint_id, delivery_id LIMIT 1
      ) next
    )
    SELECT id AS "endpointId", oldest_id AS "oldestId", ${firstDueAt(sql`waiting.id`, sql`TRUE`)} AS "firstDueAt",
      least(leased.horizon_from, (
        SELECT horizon_from FROM backlog WHERE ${own} AND lease_id IS NULL AND horizon_from IS NOT NULL ORDER BY horizon_from LIMIT 1
      )) AS "sendableFrom",
      (leased.until > ${now}) IS TRUE AS "isBeingSent"
    FROM waiting, LATERAL (
      SELECT min(horizon_from) AS horizon_from, max(due_at) AS until
      FROM (SELECT horizon_from, due_at FROM backlog WHERE ${own} AND lease_id IS NOT NULL ORDER BY due_at) held
    ) leased`;
}

/** SQL for whether a person's event is due at an endpoint. */
export function isPersonDue(endpointId: string, now: Date): Sql {
  return sql`(${firstDueAt(sql`${endpointId}::uuid`, sql`TRUE`, [queuesOf(PRIORITY.person)])} <= ${now}) IS TRUE`;
}

export type Waiting = { isLeased: boolean; blockedBy: string | null } & (
  | { dueAt: Date; horizonFrom: Date }
  // It is parked in its line.
  | { dueAt: null; horizonFrom: null }
);

/** A subquery for how one delivery is `Waiting`. It has no row once the delivery has ended. */
export function waitingOf(endpointId: Sql, deliveryId: Sql): Sql {
  return sql`(
    SELECT due_at AS "dueAt", horizon_from AS "horizonFrom", lease_id IS NOT NULL AS "isLeased",
      nullif((SELECT delivery_id FROM ${frontOf(endpointId, sql`found.line`)} front), delivery_id) AS "blockedBy"
    FROM ${rowOf(endpointId, deliveryId)} found)`;
}

/** A subquery for an endpoint's unfinished deliveries, as `event_seq` and `is_pending`. */
export function unfinishedOf(endpointId: Sql): Sql {
  return sql`(
    SELECT seq AS event_seq, least(attempt_count, 1) = 0 AS is_pending
    FROM backlog entry, LATERAL ${DELIVERIES_OF_ENTRY} delivery WHERE endpoint_id = ${endpointId})`;
}

/** How many of a workspace's deliveries are unfinished, among those of the events from `firstSeq` up to but not including `endSeq`. */
export async function countUnfinished(
  db: SqlRunner,
  workspaceId: string,
  firstSeq: number,
  endSeq: number,
): Promise<number> {
  const [{ count }] = await db.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int AS count FROM endpoints e, LATERAL (SELECT * FROM ${unfinishedOf(sql`e.id`)} own OFFSET 0) unfinished
    WHERE e.workspace_id = ${workspaceId}::uuid AND event_seq >= ${firstSeq}::bigint AND event_seq < ${endSeq}::bigint`;
  return count;
}

/** What the deliveries of all workspaces take on disk, with their attempts and their rows here. */
export async function bytesOfDeliveries(db: SqlRunner): Promise<number> {
  const [{ bytes }] = await db.$queryRaw<[{ bytes: number }]>`
    SELECT sum(pg_total_relation_size(name))::float8 AS bytes FROM unnest('{deliveries,backlog,attempts}'::regclass[]) name`;
  return bytes;
}

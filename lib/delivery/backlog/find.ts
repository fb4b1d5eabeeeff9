import { raw, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { digitOf, membersAt, STRETCH_EVENTS } from "./bundles";

// A delivery is in `deliveries` or in a bundle, never both. These subqueries give either kind with the same columns,
// and whoever may meet a pending delivery reads through them.

const DELIVERY_COLUMNS = sql`workspace_id, id, endpoint_id, event_seq, event_type, status, attempt_count,
  last_http_status, last_error, cancel_reason, is_replay, replay_id, finished_at`;

/** The members that have these `digits` in the bundle named `entry`. */
function bundledAt(digits: Sql): Sql {
  return sql`(
    SELECT entry.workspace_id, member.id, entry.endpoint_id, member.seq AS event_seq, entry.event_type,
      'pending'::delivery_status AS status, 0 AS attempt_count, NULL::smallint AS last_http_status, NULL::text AS last_error,
      NULL::text AS cancel_reason, FALSE AS is_replay, NULL::text AS replay_id, NULL::timestamptz AS finished_at
    FROM ${membersAt(digits)} member)`;
}

function bundledIfMember(digit: Sql): Sql {
  return bundledAt(sql`CASE WHEN strpos(entry.members, ${digit}) > 0 THEN ${digit} END`);
}

export function deliveriesWithIds(workspaceId: string, ids: string[]): Sql {
  const own = sql`workspace_id = ${workspaceId}::uuid`;
  return sql`(
    SELECT found.* FROM unnest(${ids}::text[]) wanted, LATERAL (
      SELECT ${DELIVERY_COLUMNS} FROM deliveries WHERE ${own} AND id = wanted
      UNION ALL
      SELECT bundled.* FROM (
        SELECT * FROM backlog WHERE ${own} AND delivery_id BETWEEN left(wanted, -1) AND wanted ORDER BY delivery_id DESC LIMIT 1
      ) entry, LATERAL ${bundledIfMember(sql`right(wanted, 1)`)} bundled WHERE bundled.id = wanted
      LIMIT 1
    ) found)`;
}

/** `seq` is SQL for one event's. */
export function deliveriesOfEvent(workspaceId: string, seq: Sql): Sql {
  const own = sql`workspace_id = ${workspaceId}::uuid`;
  // OFFSET 0 keeps the planner on the indexes by event, away from those that are already in order of id.
  return sql`(
    (SELECT ${DELIVERY_COLUMNS} FROM deliveries WHERE ${own} AND event_seq = ${seq} OFFSET 0)
    UNION ALL
    SELECT bundled.* FROM (
      SELECT * FROM backlog WHERE ${own} AND event_seq = (
        SELECT event_seq FROM backlog WHERE ${own} AND event_seq > ${seq} - ${raw(String(STRETCH_EVENTS))} AND event_seq <= ${seq}
        ORDER BY event_seq DESC LIMIT 1) OFFSET 0
    ) entry, LATERAL ${bundledIfMember(digitOf(seq))} bundled)`;
}

export function deliveriesOfEvents(workspaceId: string, seqs: number[]): Sql {
  return sql`(
    SELECT found.* FROM unnest(${[...new Set(seqs)]}::bigint[]) wanted, LATERAL ${deliveriesOfEvent(workspaceId, sql`wanted`)} found)`;
}

export async function findDelivery(
  db: SqlRunner,
  workspaceId: string,
  id: string,
): Promise<{ endpointId: string; eventSeq: number } | undefined> {
  const [delivery] = await db.$queryRaw<{ endpointId: string; eventSeq: number }[]>`
    SELECT endpoint_id AS "endpointId", event_seq::float8 AS "eventSeq" FROM ${deliveriesWithIds(workspaceId, [id])} d`;
  return delivery;
}

/** A walk from the newest delivery back. */
export interface Walk {
  /** SQL over `id`. */
  bounds: Sql;
  /** It gives at least this many, if there are as many. */
  limit: number;
}

function newestRows(where: Sql, { bounds, limit }: Walk): Sql {
  return sql`(SELECT * FROM (SELECT *, delivery_id AS id FROM backlog) d WHERE ${where} AND ${bounds} ORDER BY id DESC LIMIT ${limit})`;
}

const NEWEST_MEMBERS_FIRST = bundledAt(sql`reverse(entry.members)`);

/** The deliveries that are in bundles, newest first. `ofTypes` is SQL over `d.event_type`. */
export function newestBundled(workspaceId: string, ofTypes: Sql, walk: Walk): Sql {
  return sql`
    SELECT bundled.* FROM ${newestRows(sql`workspace_id = ${workspaceId}::uuid AND ${ofTypes}`, walk)} entry,
      LATERAL (SELECT * FROM ${NEWEST_MEMBERS_FIRST} member WHERE ${walk.bounds}) bundled`;
}

/** An endpoint's unfinished deliveries, newest first. */
export function newestUnfinished(workspaceId: string, endpointId: Sql, walk: Walk): Sql {
  return sql`
    SELECT found.* FROM ${newestRows(sql`endpoint_id = ${endpointId}`, walk)} entry, LATERAL (
      (SELECT ${DELIVERY_COLUMNS} FROM deliveries WHERE entry.members IS NULL AND workspace_id = ${workspaceId}::uuid AND id = entry.id LIMIT 1)
      UNION ALL
      SELECT * FROM ${NEWEST_MEMBERS_FIRST} member WHERE ${walk.bounds}
    ) found`;
}

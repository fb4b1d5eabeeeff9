import { empty, milliseconds, sql, write, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { PAYLOAD_COLUMNS, payloadAt, type PayloadRow } from "@/lib/log/store/read";
import { SIZE_OF_ROW } from "./bundles";
import { choosing, type ChoiceTerms, type LeaseHolder } from "./choose";
import { frontOf, isBehind, PARK } from "./lines";

// A lease gives one process the right to attempt a delivery and to record the outcome. It moves the row's `due_at`
// to the lease's end, so if the process dies, the delivery simply falls due again.

export interface LeaseTerms extends ChoiceTerms {
  /** The first delivery is leased whatever its size, so that none is too large to send. */
  maxBytes: number;
  includeRaw: boolean;
  /** Whether to keep to the lines. The caller then holds the endpoint's lock. */
  isOrdered: boolean;
  firstLeaseEnd: Date;
  retryLeaseEnd: Date;
}

export interface LeasedRow extends PayloadRow {
  deliveryId: string;
  attemptCount: number;
  /** When it was due before the lease, in milliseconds. */
  dueAt: number;
  priority: number;
}

export interface Leasing {
  rows: LeasedRow[];
  /** How many were due, of which the lines and the byte limit may have let fewer through. */
  dueCount: number;
  parkedCount: number;
}

/** Clauses for a WITH, after those of `due`. They park the rows that are behind another, and leave the rest in `sendable`. */
function parkingBehind({ endpointId }: LeaseHolder): Sql {
  return sql`
    placed AS MATERIALIZED (SELECT *, ${isBehind(endpointId)} AS is_behind FROM due entry),
    parked AS (UPDATE backlog SET ${PARK} WHERE ctid = ANY (ARRAY(SELECT place FROM placed WHERE is_behind)) RETURNING line, priority),
    sendable AS (SELECT * FROM placed WHERE NOT is_behind)`;
}

const PARKING_NONE = sql`parked AS (SELECT line, priority FROM due WHERE FALSE), sendable AS (SELECT * FROM due)`;
const PERSON_LINES = sql`ARRAY(SELECT line FROM parked WHERE priority = 0)`;

/** Gives a person's priority to the fronts of the lines in which their event was parked. */
function hurryingFronts({ endpointId }: LeaseHolder, except: Sql): Sql {
  return sql`
    UPDATE backlog SET priority = 0 WHERE priority <> 0 AND ctid = ANY (ARRAY(
      SELECT place FROM unnest(${PERSON_LINES}) wanted, LATERAL ${frontOf(sql`${endpointId}::uuid`, sql`wanted`)} front
      WHERE place <> ALL (${except})))`;
}

/** Parks what is behind another among the first `terms.limit` that `lease` would choose, and leases nothing. */
export function parkAhead(db: SqlRunner, holder: LeaseHolder, terms: LeaseTerms): Promise<void> {
  return write(
    db,
    sql`WITH ${choosing(holder, terms)}, ${parkingBehind(holder)} ${hurryingFronts(holder, sql`'{}'::tid[]`)}`,
  );
}

/** Clauses for a WITH, after `chosen`. Where a lease ends inside a bundle, the members after the `cut` stay as they were. */
const LEAVING_THE_REST = sql`
  cut AS MATERIALIZED (
    SELECT * FROM (
      SELECT place, members, strpos(members, right(max(delivery_id), 1)) AS taken FROM chosen WHERE members IS NOT NULL GROUP BY 1, 2
    ) bundles WHERE taken < length(members)
  ),
  rest AS (
    INSERT INTO backlog (workspace_id, endpoint_id, event_seq, event_type, priority, due_at, horizon_from, lease_id, delivery_id, members)
    SELECT workspace_id, endpoint_id, event_seq, event_type, priority, due_at, horizon_from, lease_id,
      left(delivery_id, -1) || substr(cut.members, taken + 1, 1), substr(cut.members, taken + 1)
    FROM cut, LATERAL (SELECT * FROM backlog WHERE ctid = cut.place OFFSET 0) bundle
  )`;

/** Chooses, leases and loads in one trip. */
export async function lease(db: SqlRunner, holder: LeaseHolder, terms: LeaseTerms): Promise<Leasing> {
  const chosen = sql`ARRAY(SELECT place FROM chosen)`;
  type Row = LeasedRow & Omit<Leasing, "rows">;
  const rows = await db.$queryRaw<[Row, ...Row[]]>`
    WITH ${choosing(holder, terms)}, ${terms.isOrdered ? parkingBehind(holder) : PARKING_NONE},
    chosen AS (
      SELECT * FROM (
        SELECT *, sum(payload_bytes) OVER (ROWS UNBOUNDED PRECEDING) - payload_bytes AS bytes_before
        FROM sendable, LATERAL ${payloadAt(holder.workspaceId, sql`sendable.event_seq`, terms.includeRaw)} payload
      ) sized
      WHERE bytes_before < ${terms.maxBytes}
    ),
    ${LEAVING_THE_REST},
    leased AS (
      UPDATE backlog SET lease_id = ${holder.leaseId},
        members = coalesce((SELECT left(cut.members, taken) FROM cut WHERE place = backlog.ctid), members),
        due_at = CASE attempt_count WHEN 0 THEN ${terms.firstLeaseEnd}::timestamptz ELSE ${terms.retryLeaseEnd}::timestamptz END,
        priority = CASE WHEN line = ANY (${PERSON_LINES}) THEN 0 ELSE priority END
      WHERE ctid = ANY (${chosen})
      RETURNING delivery_id
    ) ${terms.isOrdered ? sql`, hurried AS (${hurryingFronts(holder, chosen)})` : empty}
    SELECT counts.*, delivery_id AS "deliveryId", attempt_count AS "attemptCount", priority, ${milliseconds("due_at")} AS "dueAt",
      ${PAYLOAD_COLUMNS}
    FROM (SELECT (SELECT count(*)::int FROM due) AS "dueCount", (SELECT count(*)::int FROM parked) AS "parkedCount" OFFSET 0) counts
    -- A row that changed as this statement began is locked, but out of the UPDATE's sight, and stays for the next lease.
    -- IS TRUE makes it a look-up in a hash, where a join might compare every pair.
    LEFT JOIN chosen e ON (row_id IN (SELECT delivery_id FROM leased)) IS TRUE
    -- A lease lost in a crash costs one repeat at worst, so its commit need not wait for the disk.
    WHERE (SELECT set_config('synchronous_commit', 'off', true)) IS NOT NULL`;
  const [{ deliveryId, dueCount, parkedCount }] = rows;
  return { rows: deliveryId === null ? [] : rows, dueCount, parkedCount };
}

/** SQL for how many of an endpoint's deliveries other processes hold under leases that end after `time`. */
export function leasedByOthers(endpointId: string, leaseId: number, time: Date): Sql {
  return sql`(
    SELECT coalesce(sum(${SIZE_OF_ROW}), 0)::int FROM (
      SELECT members FROM backlog WHERE endpoint_id = ${endpointId}::uuid AND lease_id <> ${leaseId} AND due_at > ${time} ORDER BY due_at
    ) leased)`;
}

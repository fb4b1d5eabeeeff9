import { Columns } from "@/lib/base/db/columns";
import { empty, milliseconds, sql, write, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { PAYLOAD_COLUMNS, payloadAt, type PayloadRow } from "@/lib/log/store/read";
import { choosing, type ChoiceTerms, type LeaseHolder } from "./choose";
import { frontOf, isBehind, PARK } from "./lines";
import { rowOf, takeAt, type TakenRow } from "./rows";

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
    leased AS (
      UPDATE backlog SET lease_id = ${holder.leaseId},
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
    LEFT JOIN chosen e ON (delivery_id IN (SELECT delivery_id FROM leased)) IS TRUE
    -- A lease lost in a crash costs one repeat at worst, so its commit need not wait for the disk.
    WHERE (SELECT set_config('synchronous_commit', 'off', true)) IS NOT NULL`;
  const [{ deliveryId, dueCount, parkedCount }] = rows;
  return { rows: deliveryId === null ? [] : rows, dueCount, parkedCount };
}

const HELD = new Columns<{ deliveryId: string; attemptCount: number }>({
  deliveryId: "text",
  attemptCount: "int8",
});

/**
 * Takes out the rows that are still under this lease and at the attempt count that the holder saw. A late holder
 * gets none, and so cannot overwrite a newer outcome. The caller holds the endpoint's lock, if it still exists.
 */
export function takeLeased(
  db: SqlRunner,
  { endpointId, leaseId }: LeaseHolder,
  held: { deliveryId: string; attemptCount: number }[],
): Promise<TakenRow[]> {
  return takeAt(
    db,
    sql`SELECT place FROM ${HELD.of(held)} held, LATERAL ${rowOf(sql`${endpointId}::uuid`, sql`held."deliveryId"`)} found
      WHERE lease_id = ${leaseId} AND attempt_count = held."attemptCount"
        AND EXISTS (SELECT FROM endpoints WHERE id = ${endpointId}::uuid)`,
  );
}

/** SQL for how many of an endpoint's deliveries other processes hold under leases that end after `time`. */
export function leasedByOthers(endpointId: string, leaseId: number, time: Date): Sql {
  return sql`(
    SELECT count(*)::int FROM (
      SELECT FROM backlog WHERE endpoint_id = ${endpointId}::uuid AND lease_id <> ${leaseId} AND due_at > ${time} ORDER BY due_at
    ) leased)`;
}

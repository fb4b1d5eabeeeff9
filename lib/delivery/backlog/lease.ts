import { Columns } from "@/lib/base/db/columns";
import { join, milliseconds, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { EndpointKey } from "@/lib/base/queue/queues";
import { PAYLOAD_COLUMNS, payloadAt, type PayloadRow } from "@/lib/log/store/read";
import { QUEUES, queuesOf, rowOf, takeAt, type TakenRow } from "./rows";

// A lease gives one process the right to attempt a delivery and to record the outcome. It moves the row's `due_at`
// to the lease's end, so if the process dies, the delivery simply falls due again.

export interface LeaseHolder extends EndpointKey {
  /** The process's own random number. */
  leaseId: number;
}

/**
 * - `due`: live deliveries, longest due first. Replays get the room that is left.
 * - `probes`: for the tick of an open circuit, the least tried first.
 * - `held`: a delivery that was made already leased, so that no worker takes it first.
 */
export type LeaseChoice = "due" | "probes" | "held";

export interface LeaseTerms {
  choice: LeaseChoice;
  now: Date;
  limit: number;
  /** The first delivery is leased whatever its size, so that none is too large to send. */
  maxBytes: number;
  includeRaw: boolean;
  /** Deliveries of later events are left waiting. */
  throughSeq: number;
  firstLeaseEnd: Date;
  retryLeaseEnd: Date;
}

export interface LeasedRow extends PayloadRow {
  deliveryId: string;
  attemptCount: number;
  /** When it was due before the lease, in milliseconds. */
  dueAt: number;
  /** How many were due, of which the byte limit may have let fewer through. */
  dueCount: number;
}

const COLUMNS = sql`ctid AS place, delivery_id, event_seq, due_at, attempt_count`;

function dueIn(queue: Sql, { endpointId }: LeaseHolder, { now }: LeaseTerms, limit: Sql): Sql {
  return sql`SELECT * FROM (
    SELECT ${COLUMNS} FROM backlog WHERE endpoint_id = ${endpointId}::uuid AND ${queue} AND due_at <= ${now}
    ORDER BY due_at LIMIT ${limit} FOR UPDATE SKIP LOCKED) queue`;
}

/** Each gives clauses for a WITH, of which `due` holds the rows, locked. */
const CHOICES: Record<LeaseChoice, (holder: LeaseHolder, terms: LeaseTerms, limit: Sql) => Sql> = {
  due(holder, terms, limit) {
    const longestDue = (kind: "live" | "replays", room: Sql): Sql => sql`
      SELECT * FROM (
        SELECT * FROM (${join(
          Object.values(queuesOf(kind)).map((queue) => dueIn(queue, holder, terms, room)),
          " UNION ALL ",
        )}) queues
        ORDER BY due_at LIMIT ${room}
      ) first WHERE event_seq <= ${terms.throughSeq}::bigint`;
    return sql`
      live AS (${longestDue("live", limit)}),
      due AS (SELECT * FROM live UNION ALL ${longestDue("replays", sql`${limit} - (SELECT count(*) FROM live)`)})`;
  },
  probes(holder, terms, limit) {
    const untried = QUEUES.map((queues) => dueIn(queues.untried, holder, terms, limit));
    const tried = dueIn(
      sql`attempt_count <> 0 AND attempt_count = tries AND is_replay = replay`,
      holder,
      terms,
      limit,
    );
    // Each branch is read only until the limit is reached, and in the order written.
    return sql`due AS (
      ${join(untried, " UNION ALL ")} UNION ALL
      SELECT tried.* FROM (
        SELECT tries, unnest('{f,t}'::boolean[]) AS replay FROM generate_series(1, (
          SELECT attempt_count FROM backlog WHERE endpoint_id = ${holder.endpointId}::uuid AND attempt_count <> 0
          ORDER BY attempt_count DESC LIMIT 1)) tries
      ) rungs, LATERAL (${tried}) tried
      LIMIT ${limit})`;
  },
  held: ({ endpointId, leaseId }, { now }, limit) => sql`due AS (
    SELECT ${COLUMNS} FROM backlog
    WHERE endpoint_id = ${endpointId}::uuid AND lease_id = ${leaseId} AND due_at > ${now} ORDER BY due_at LIMIT ${limit} FOR UPDATE)`,
};

/** Chooses, leases and loads in one trip. */
export function lease(db: SqlRunner, holder: LeaseHolder, terms: LeaseTerms): Promise<LeasedRow[]> {
  return db.$queryRaw`
    WITH ${CHOICES[terms.choice](holder, terms, sql`${terms.limit}::bigint`)},
    chosen AS (
      SELECT * FROM (
        SELECT *, sum(payload_bytes) OVER (ROWS UNBOUNDED PRECEDING) - payload_bytes AS bytes_before
        FROM due, LATERAL ${payloadAt(holder.workspaceId, sql`due.event_seq`, terms.includeRaw)} payload
      ) sized
      WHERE bytes_before < ${terms.maxBytes}
    ),
    leased AS (
      UPDATE backlog SET lease_id = ${holder.leaseId},
        due_at = CASE attempt_count WHEN 0 THEN ${terms.firstLeaseEnd}::timestamptz ELSE ${terms.retryLeaseEnd}::timestamptz END
      WHERE ctid = ANY (ARRAY(SELECT place FROM chosen))
      RETURNING delivery_id
    )
    SELECT delivery_id AS "deliveryId", attempt_count AS "attemptCount", ${milliseconds("due_at")} AS "dueAt",
      (SELECT count(*)::int FROM due) AS "dueCount", ${PAYLOAD_COLUMNS}
    FROM chosen e
    -- A row that changed as this statement began is locked, but out of the UPDATE's sight, and stays for the next lease.
    WHERE delivery_id = ANY (ARRAY(SELECT delivery_id FROM leased))
      -- A lease lost in a crash costs one repeat at worst, so its commit need not wait for the disk.
      AND (SELECT set_config('synchronous_commit', 'off', true)) IS NOT NULL`;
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

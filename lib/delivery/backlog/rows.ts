import { sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";

// The backlog has a row for each unfinished delivery, and only this folder names its table. Its size swings between
// nothing and millions faster than its statistics follow, so no statement here leaves the planner a choice: each
// names one index's condition, and changes rows by the addresses (`ctid`) that it found.

export interface DeliveryKey {
  endpointId: string;
  deliveryId: string;
}

/** A row that has been taken out of the backlog, and must now be settled. */
export interface TakenRow extends DeliveryKey {
  eventSeq: number;
  attemptCount: number;
  horizonFrom: Date;
  isReplay: boolean;
  pulledForward: boolean;
}

/**
 * An endpoint's rows lie in four queues, each in order of `due_at`: live deliveries or replays, and untried or to be
 * retried. These are the conditions for the two of one kind.
 */
export function queuesOf(kind: "live" | "replays"): { untried: Sql; retries: Sql } {
  const isReplay = kind === "live" ? sql`NOT is_replay` : sql`is_replay`;
  return { untried: sql`${isReplay} AND attempt_count = 0`, retries: sql`${isReplay} AND attempt_count > 0` };
}

/** Live deliveries first. */
export const QUEUES = [queuesOf("live"), queuesOf("replays")];

/** `lease_id IS NULL`, spelt so that it cannot choose the index by horizon, which is in another order. */
export const IS_UNLEASED = sql`num_nulls(lease_id) = 1`;

/** Takes out the rows whose addresses `places` gives. */
export function takeAt(db: SqlRunner, places: Sql): Promise<TakenRow[]> {
  return db.$queryRaw`
    DELETE FROM backlog WHERE ctid = ANY (ARRAY(${places}))
    RETURNING endpoint_id AS "endpointId", delivery_id AS "deliveryId", event_seq::float8 AS "eventSeq",
      attempt_count AS "attemptCount", horizon_from AS "horizonFrom", is_replay AS "isReplay", pulled_forward AS "pulledForward"`;
}

/** A subquery for one delivery's row, with its address as `place`. */
export function rowOf(endpointId: Sql, deliveryId: Sql): Sql {
  return sql`(SELECT ctid AS place, * FROM backlog WHERE endpoint_id = ${endpointId} AND delivery_id = ${deliveryId} LIMIT 1)`;
}

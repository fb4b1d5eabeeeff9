import { sql, write, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { StepResult } from "@/lib/base/tasks/tasks";
import { horizonStartOf } from "./endpoint-clock";
import { CHANGE_AT_ONCE, changeAt } from "./rows";

// Where order is asked for, each delivery belongs to a line, and only the front of a line may be leased: the row with
// the lowest `event_seq`. That rule alone keeps the order. Parking keeps it cheap: a row that is found behind another
// loses its `due_at` and its horizon, and so leaves the queues until `advanceLines` brings it back.
//
// Rows are parked and brought back only under the endpoint's lock, so none is parked behind one that is ending.
// The commit does not take that lock, and parks a row only behind one that it adds itself.

/** SQL for the front of a line, with its address as `place`. */
export function frontOf(endpointId: Sql, line: Sql): Sql {
  return sql`(SELECT ctid AS place, delivery_id FROM backlog WHERE endpoint_id = ${endpointId} AND line = ${line} ORDER BY event_seq LIMIT 1)`;
}

/** SQL over a row named `entry`, with its `line` and `delivery_id`. */
export function isBehind(endpointId: string): Sql {
  return sql`CASE WHEN entry.line IS NULL THEN FALSE
    ELSE entry.delivery_id <> (SELECT delivery_id FROM ${frontOf(sql`${endpointId}::uuid`, sql`entry.line`)} front) END`;
}

export const PARK = sql`due_at = NULL, horizon_from = NULL, lease_id = NULL`;

const HAS_PERSON_PARKED = sql`(
  SELECT TRUE FROM backlog parked
  WHERE parked.endpoint_id = backlog.endpoint_id AND parked.line = backlog.line AND parked.due_at IS NULL AND parked.priority = 0
  ORDER BY parked.delivery_id LIMIT 1) IS NOT NULL`;

/**
 * Makes the front of each of these lines sendable, with the priority of a person if one waits behind it. In the lines
 * that were `heldUp`, its horizon starts now even if it was never found behind and parked.
 */
export async function advanceLines(
  db: SqlRunner,
  endpointId: string,
  { lines, heldUp }: { lines: number[]; heldUp: number[] },
  now: Date,
): Promise<void> {
  if (lines.length === 0) return;
  const startsNow = sql`(due_at IS NULL OR (attempt_count = 0 AND line = ANY (${heldUp}::bigint[])))`;
  await write(
    db,
    sql`UPDATE backlog SET due_at = coalesce(due_at, ${now}),
        horizon_from = CASE WHEN ${startsNow} THEN ${horizonStartOf(endpointId, now)} ELSE horizon_from END,
        priority = CASE WHEN ${HAS_PERSON_PARKED} THEN 0 ELSE priority END
      WHERE ctid = ANY (ARRAY(
          SELECT place FROM unnest(${[...new Set(lines)]}::bigint[]) wanted, LATERAL ${frontOf(sql`${endpointId}::uuid`, sql`wanted`)} front))
        AND (${startsNow} OR (priority <> 0 AND ${HAS_PERSON_PARKED}))`,
  );
}

/** Takes a batch of an endpoint's rows out of their lines, from the back, so that what is left still has its front. The caller holds the endpoint's lock. */
export function freeSomeLines(db: SqlRunner, endpointId: string, now: Date): Promise<StepResult> {
  return changeAt(
    db,
    sql`SELECT ctid FROM backlog WHERE endpoint_id = ${endpointId}::uuid AND line IS NOT NULL
      ORDER BY line DESC, event_seq DESC LIMIT ${CHANGE_AT_ONCE} FOR UPDATE`,
    sql`line = NULL, due_at = coalesce(due_at, ${now}), horizon_from = coalesce(horizon_from, ${horizonStartOf(endpointId, now)})`,
  );
}

import { raw, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { StepResult } from "@/lib/base/tasks/tasks";

// The backlog has a row for each unfinished delivery or bundle, and only this folder names its table. Its size swings
// between nothing and millions faster than its statistics follow, so no statement here leaves the planner a choice:
// each names one index's condition, and changes rows by the addresses (`ctid`) that it found.

export interface DeliveryKey {
  endpointId: string;
  deliveryId: string;
}

/** When more is due than an endpoint can take, the lowest goes first. `person` is what people wrote or did. */
export const PRIORITY = { person: 0, live: 1, replay: 2 } as const;

/**
 * An endpoint's rows lie in queues, each in order of `due_at`. These are the conditions for the two of one priority.
 * A row that is parked in its line has no `due_at`, and is in none.
 */
export function queuesOf(priority: number | Sql): { untried: Sql; retries: Sql } {
  const rank = typeof priority === "number" ? raw(String(priority)) : priority;
  const own = sql`priority = ${rank} AND due_at IS NOT NULL`;
  return { untried: sql`${own} AND attempt_count = 0`, retries: sql`${own} AND attempt_count > 0` };
}

/** In order of priority. */
export const QUEUES = Object.values(PRIORITY).map((priority) => queuesOf(priority));

/** The conditions of these queues, in the order in which they are served. */
export function inOrder(queues = QUEUES): Sql[] {
  return queues.flatMap(({ untried, retries }) => [untried, retries]);
}

/** `lease_id IS NULL`, spelt so that it cannot choose the index by horizon, which is in another order. */
export const IS_UNLEASED = sql`num_nulls(lease_id) = 1`;

/** A subquery for the row that is or holds one delivery, with its address as `place`. */
export function rowOf(endpointId: Sql, deliveryId: Sql): Sql {
  return sql`(
    SELECT * FROM (
      SELECT ctid AS place, * FROM backlog
      WHERE endpoint_id = ${endpointId} AND delivery_id BETWEEN left(${deliveryId}, -1) AND ${deliveryId} ORDER BY delivery_id DESC LIMIT 1
    ) nearest
    WHERE delivery_id = ${deliveryId} OR strpos(members, right(${deliveryId}, 1)) > 0)`;
}

/** No statement changes more rows than this, since recording waits for it. */
export const CHANGE_AT_ONCE = 2000;

/** Changes the rows whose addresses `places` gives, which must be limited to `CHANGE_AT_ONCE`. */
export async function changeAt(db: SqlRunner, places: Sql, change: Sql): Promise<StepResult> {
  const [{ done }] = await db.$queryRaw<[{ done: number }]>`
    WITH changed AS (UPDATE backlog SET ${change} WHERE ctid = ANY (ARRAY(${places})) RETURNING 1)
    SELECT count(*)::int AS done FROM changed`;
  return { done, isFinished: done < CHANGE_AT_ONCE };
}

/** Whatever changes an endpoint or settles its deliveries takes this lock first. */
export function lockEndpointRows(db: SqlRunner, workspaceId: string, ids: string[]): Promise<unknown> {
  return db.$queryRaw`
    SELECT id FROM endpoints WHERE workspace_id = ${workspaceId}::uuid AND id = ANY (${ids}::uuid[]) ORDER BY id FOR NO KEY UPDATE`;
}

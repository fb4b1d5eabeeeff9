import { sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { toEndpointTime, type EndpointClock } from "./endpoint-clock";
import { QUEUES } from "./rows";

/** Time that no worker saw, because the clock jumped ahead or none was running, counts as a pause of every endpoint. */
export async function leaveOutOfHorizons(db: SqlRunner, milliseconds: number): Promise<void> {
  await db.$queryRaw`
    UPDATE endpoints SET stopped_ms = stopped_ms + ${milliseconds}::bigint
    WHERE id IN (SELECT id FROM endpoints WHERE stopped_at IS NULL ORDER BY id FOR NO KEY UPDATE)`;
}

const CHANGE_AT_ONCE = 2000;

async function changeAll(db: SqlRunner, change: Sql, among: Sql, order: Sql): Promise<void> {
  for (let changed = CHANGE_AT_ONCE; changed === CHANGE_AT_ONCE;) {
    [{ changed }] = await db.$queryRaw<[{ changed: number }]>`
      WITH batch AS (
        UPDATE backlog SET ${change} WHERE ctid = ANY (ARRAY(
          SELECT ctid FROM backlog WHERE ${among} ORDER BY ${order} LIMIT ${CHANGE_AT_ONCE} FOR UPDATE SKIP LOCKED))
        RETURNING 1
      )
      SELECT count(*)::int AS changed FROM batch`;
  }
}

/**
 * After the clock has gone back: an endpoint's waiting deliveries are due at once, its leases end by `leasesEnd`,
 * and horizons that would begin in the future begin now.
 */
export async function bringBackFromFuture(
  db: SqlRunner,
  endpoint: EndpointClock & { id: string },
  now: Date,
  leasesEnd: Date,
): Promise<void> {
  const own = sql`endpoint_id = ${endpoint.id}::uuid`;
  const due = sql`due_at = CASE WHEN lease_id IS NULL THEN ${now}::timestamptz ELSE ${leasesEnd}::timestamptz END`;
  const start = toEndpointTime(endpoint, now);
  await changeAll(
    db,
    sql`horizon_from = ${start}`,
    sql`${own} AND lease_id IS NULL AND horizon_from > ${start}`,
    sql`horizon_from`,
  );
  for (const queue of QUEUES.flatMap(({ untried, retries }) => [untried, retries]))
    await changeAll(db, due, sql`${own} AND ${queue} AND due_at > ${leasesEnd}`, sql`due_at`);
}

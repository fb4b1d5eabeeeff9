import { join, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { toEndpointTime, type EndpointClock } from "./endpoint-clock";
import { oldestUnfinishedOf } from "./measure";
import { CHANGE_AT_ONCE, changeAt, QUEUES } from "./rows";

/** Time that no worker saw, because the clock jumped ahead or none was running, counts as a pause of every endpoint. */
export async function leaveOutOfHorizons(db: SqlRunner, milliseconds: number): Promise<void> {
  await db.$queryRaw`
    UPDATE endpoints SET stopped_ms = stopped_ms + ${milliseconds}::bigint
    WHERE id IN (SELECT id FROM endpoints WHERE stopped_at IS NULL ORDER BY id FOR NO KEY UPDATE)`;
}

/** SQL for whether an endpoint has a first attempt, or a retry, that is due after these times. */
export function hasDueAfter(endpointId: Sql, latest: { untried: Date; retries: Date }): Sql {
  const looks = QUEUES.flatMap((queues) =>
    (["untried", "retries"] as const).map(
      (kind) => sql`(
        SELECT due_at FROM backlog WHERE endpoint_id = ${endpointId} AND ${queues[kind]} AND due_at > ${latest[kind]} ORDER BY due_at LIMIT 1)`,
    ),
  );
  return sql`CASE WHEN ${oldestUnfinishedOf(endpointId)} IS NOT NULL THEN coalesce(${join(looks)}) END IS NOT NULL`;
}

async function changeAll(db: SqlRunner, change: Sql, among: Sql, order: Sql): Promise<void> {
  const places = sql`SELECT ctid FROM backlog WHERE ${among} ORDER BY ${order} LIMIT ${CHANGE_AT_ONCE} FOR UPDATE SKIP LOCKED`;
  while (!(await changeAt(db, places, change)).isFinished);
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

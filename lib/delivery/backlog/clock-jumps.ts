import { after, type Clock } from "@/lib/base/clock";
import { join, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { JUMP_MS, requireNoJumpSince } from "@/lib/base/time/trusted-time";
import { toEndpointTime, type EndpointClock } from "./endpoint-clock";
import { hasBacklog } from "./measure";
import { CHANGE_AT_ONCE, changeAt, inOrder, QUEUES } from "./rows";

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
  return sql`CASE WHEN ${hasBacklog(endpointId)} THEN coalesce(${join(looks)}) END IS NOT NULL`;
}

async function changeAll(db: SqlRunner, change: Sql, among: Sql, order: Sql): Promise<void> {
  const places = sql`SELECT ctid FROM backlog WHERE ${among} ORDER BY ${order} LIMIT ${CHANGE_AT_ONCE} FOR UPDATE SKIP LOCKED`;
  while (!(await changeAt(db, places, change)).isFinished);
}

/** After the clock has gone back: an endpoint's waiting deliveries are due at once, and its leases end by `leasesEnd`. */
export async function bringBackFromFuture(
  db: SqlRunner,
  endpointId: string,
  now: Date,
  leasesEnd: Date,
): Promise<void> {
  const own = sql`endpoint_id = ${endpointId}::uuid`;
  const due = sql`due_at = CASE WHEN lease_id IS NULL THEN ${now}::timestamptz ELSE ${leasesEnd}::timestamptz END`;
  for (const queue of inOrder())
    await changeAll(db, due, sql`${own} AND ${queue} AND due_at > ${leasesEnd}`, sql`due_at`);
}

/** After the clock has gone back, horizons that would begin in the future begin now. That can be a whole backlog's. */
export async function restartFutureHorizons(db: SqlRunner, clock: Clock): Promise<void> {
  const now = clock.now();
  const endpoints = await db.$queryRaw<(EndpointClock & { id: string; latest: Date | null })[]>`
    SELECT id, stopped_at AS "stoppedAt", stopped_ms AS "stoppedMs", (
      SELECT horizon_from FROM backlog WHERE endpoint_id = e.id AND lease_id IS NULL AND horizon_from IS NOT NULL
      ORDER BY horizon_from DESC LIMIT 1
    ) AS latest
    FROM endpoints e WHERE ${hasBacklog(sql`e.id`)}`;
  // With a later jump in `stopped_ms`, these horizons would begin that far in the past.
  requireNoJumpSince(now, clock);
  for (const endpoint of endpoints) {
    const start = toEndpointTime(endpoint, now);
    const future = after(start, JUMP_MS);
    if (endpoint.latest === null || endpoint.latest <= future) continue;
    await changeAll(
      db,
      sql`horizon_from = ${start}`,
      sql`endpoint_id = ${endpoint.id}::uuid AND lease_id IS NULL AND horizon_from > ${future}`,
      sql`horizon_from`,
    );
  }
}

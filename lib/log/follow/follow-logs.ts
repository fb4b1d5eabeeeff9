import { SECOND } from "@/lib/base/clock";
import type { SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { repeat, type Repeating } from "@/lib/base/repeat";
import { followLog, type Follower } from "./follower";

const LOOK_EVERY_MS = 250;
/** A follower writes each of its rows once a batch, so under load fewer batches cost less. */
const BUSY_EVENTS = 100;
const BUSY_PAUSE_MS = 750;
/** A round ends after this long even if work is left, so that a stop need not wait for it. */
const ROUND_MS = 2 * SECOND;

async function workspacesBehind(db: SqlRunner, follower: string): Promise<string[]> {
  const found = await db.$queryRaw<{ id: string; hasCursor: boolean }[]>`
    SELECT h.workspace_id AS id, c.seq IS NOT NULL AS "hasCursor"
    FROM log_heads h LEFT JOIN cursors c ON c.workspace_id = h.workspace_id AND c.follower = ${follower}
    WHERE h.last_seq > coalesce(c.seq, 0) OR c.is_clearing
      OR h.workspace_id IN (SELECT workspace_id FROM left_out_events WHERE follower = ${follower} AND is_due)`;
  const newcomers = found.filter(({ hasCursor }) => !hasCursor).map(({ id }) => id);
  if (newcomers.length > 0) {
    await db.$queryRaw`
      INSERT INTO cursors (workspace_id, follower) SELECT unnest(${newcomers}::uuid[]), ${follower}::text ORDER BY 1 ON CONFLICT DO NOTHING`;
  }
  return found.map(({ id }) => id);
}

/** Gives each workspace that is behind a batch in turn, until none is or `deadline` passes. Gives the events applied, or 0 if cut short. */
export async function followLogs(
  services: Services,
  follower: Follower,
  deadline = Infinity,
): Promise<number> {
  let applied = 0;
  let behind = await workspacesBehind(services.hotSql, follower.name);
  while (behind.length > 0 && performance.now() < deadline) {
    const still: string[] = [];
    for (const workspaceId of behind) {
      const progress = await followLog(services, follower, workspaceId).catch((err: unknown) =>
        services.log.warn(
          { err, workspace_id: workspaceId, follower: follower.name },
          "A log could not be followed",
        ),
      );
      applied += progress?.applied ?? 0;
      if (progress?.isBehind) still.push(workspaceId);
    }
    behind = still;
  }
  return behind.length > 0 ? 0 : applied;
}

/** A timer of the process rather than a job: a round is cheaper than a job, and the cursors' locks keep workers apart. */
export function startFollower(services: Services, follower: Follower): Repeating {
  let restUntil = 0;
  const follow = async (): Promise<void> => {
    if (performance.now() < restUntil) return;
    const applied = await followLogs(services, follower, performance.now() + ROUND_MS);
    if (applied >= BUSY_EVENTS) restUntil = performance.now() + BUSY_PAUSE_MS;
  };
  return repeat(LOOK_EVERY_MS, follow, (err) =>
    services.log.warn({ err, follower: follower.name }, "A follower could not look for work"),
  );
}

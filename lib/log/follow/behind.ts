import { sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { Follower } from "./follower";

// Finding work must cost nothing for a quiet workspace. So whatever gives a follower work sets `has_news` on the log's
// head, a look reads only such heads, and `forgetOldNews` clears the mark once every follower has caught up.

export interface Lag {
  workspaceId: string;
  follower: string;
}

/** SQL for the followers that have work in the log whose head is `h`. */
function behindHead(followers: Follower[]): Sql {
  const everywhere = followers.filter(({ isOptIn }) => !isOptIn).map(({ name }) => name);
  return sql`
    SELECT follower, TRUE AS has_cursor FROM cursors c
    WHERE c.workspace_id = h.workspace_id AND (c.seq < h.last_seq OR c.is_clearing
      OR (SELECT TRUE FROM left_out_events WHERE workspace_id = c.workspace_id AND follower = c.follower AND is_due LIMIT 1))
    UNION ALL
    SELECT name, FALSE FROM unnest(${everywhere}::text[]) name
    WHERE h.last_seq > 0 AND NOT EXISTS (SELECT FROM cursors WHERE workspace_id = h.workspace_id AND follower = name OFFSET 0)`;
}

/** Where these followers have work, by one statement for them all. It makes the cursors that are missing. */
export async function findLags(
  db: SqlRunner,
  followers: Follower[],
  among: "logs with news" | "all logs",
): Promise<Lag[]> {
  const found = await db.$queryRaw<(Lag & { hasCursor: boolean })[]>`
    SELECT h.workspace_id AS "workspaceId", follower, has_cursor AS "hasCursor"
    FROM log_heads h, LATERAL (${behindHead(followers)}) behind
    WHERE ${among === "all logs" ? sql`TRUE` : sql`h.has_news`} AND follower = ANY (${followers.map(({ name }) => name)}::text[])`;
  const newcomers = found.filter(({ hasCursor }) => !hasCursor);
  if (newcomers.length > 0) {
    await db.$queryRaw`
      INSERT INTO cursors (workspace_id, follower)
      SELECT * FROM json_to_recordset(${JSON.stringify(newcomers)}::json) AS newcomer("workspaceId" uuid, follower text)
      ORDER BY 1, 2 ON CONFLICT DO NOTHING`;
  }
  return found;
}

/** A head that has been written since this statement began has another `xmin`, and keeps its mark. */
export async function forgetOldNews(db: SqlRunner, followers: Follower[]): Promise<void> {
  await db.$queryRaw`
    WITH quiet AS MATERIALIZED (
      SELECT workspace_id, xmin AS version FROM log_heads h WHERE has_news AND NOT EXISTS (${behindHead(followers)})
    )
    UPDATE log_heads SET has_news = FALSE WHERE workspace_id = ANY (ARRAY(
      SELECT held.workspace_id FROM quiet, LATERAL (
        SELECT workspace_id FROM log_heads WHERE workspace_id = quiet.workspace_id AND xmin = quiet.version FOR UPDATE SKIP LOCKED
      ) held))`;
}

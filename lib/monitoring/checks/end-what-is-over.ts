import type { AlertKind } from "@/lib/base/alerting/schemas";
import { join, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { hasLeaptIn } from "@/lib/base/time/trusted-time";
import { hasStuckFiles } from "@/lib/inbox/media/files";
import { hasLeftOut } from "@/lib/log/follow/left-out";

/** A subquery for the endpoint that `topic` is about, or for all the copies that clients have of it. */
export const TOPICS_ENDPOINTS = sql`(
  SELECT * FROM endpoints WHERE id = split_part(topic.subject_id, '/', 1)::uuid AND strpos(topic.subject_id, '/') = 0
  UNION ALL
  SELECT * FROM endpoints WHERE original_id = split_part(topic.subject_id, '/', 1)::uuid AND strpos(topic.subject_id, '/') > 0)`;

/** For the kinds that other features raise as it happens: SQL for whether the cause of `topic` is still there. */
function stillThere(now: Date): Partial<Record<AlertKind, Sql>> {
  const workspaceId = sql`topic.workspace_id`;
  const subjectId = sql`topic.subject_id`;
  // What happens in a moment has no end to see, so it is over once a window has passed without more.
  const isRecent = sql`(topic.untold > 0 OR topic.quiet_until > ${now})`;
  const hasTimeLeft = sql`((topic.facts ->> 'until')::timestamptz <= ${now}) IS NOT TRUE`;
  return {
    deliveries_dead: sql`0 < (
      SELECT sum(amount) FROM ${TOPICS_ENDPOINTS} e, LATERAL (
        SELECT amount FROM stat_totals WHERE workspace_id = e.workspace_id AND endpoint_id = e.id AND measure = 'unresolved') dead)`,
    // Its closing is looked for apart, since that is told too.
    circuit_open: sql`EXISTS ${TOPICS_ENDPOINTS}`,
    route_drifted: sql`EXISTS (SELECT FROM connections WHERE id = ${subjectId} AND drifted_at IS NOT NULL)`,
    token_expired: sql`${subjectId} = ${workspaceId}::text OR EXISTS (SELECT FROM sources WHERE id = ${subjectId})`,
    task_failing: sql`EXISTS (SELECT FROM tasks WHERE id = ${subjectId} AND failures > 0)`,
    media_failing: hasStuckFiles(workspaceId),
    events_left_out: hasLeftOut(workspaceId, subjectId),
    clock_leapt: hasLeaptIn(workspaceId, now),
    deliveries_expired: isRecent,
    automation: isRecent,
    account_restricted: hasTimeLeft,
    sends_failing: hasTimeLeft,
    disk_low: hasTimeLeft,
  };
}

/** One statement, over the open topics alone. A topic that is being raised just now is left for the next time. */
export async function endWhatIsOver(db: SqlRunner, now: Date): Promise<void> {
  const cases = Object.entries(stillThere(now)).map(
    ([kind, lasts]) => sql`WHEN ${kind} THEN (${lasts}) IS NOT TRUE`,
  );
  await db.$queryRaw`
    WITH ended AS MATERIALIZED (
      SELECT workspace_id, kind, subject_id, untold FROM alert_topics topic WHERE is_open AND CASE kind ${join(cases, " ")} END
    ),
    unchanged AS (
      SELECT workspace_id, kind, subject_id FROM alert_topics topic JOIN ended USING (workspace_id, kind, subject_id, untold)
      FOR UPDATE OF topic SKIP LOCKED
    )
    UPDATE alert_topics SET is_open = FALSE, has_turned = TRUE WHERE (workspace_id, kind, subject_id) IN (TABLE unchanged)`;
}

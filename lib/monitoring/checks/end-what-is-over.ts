import type { AlertKind } from "@/lib/base/alerting/schemas";
import { join, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { hasLeaptIn } from "@/lib/base/time/trusted-time";
import { hasStuckFiles } from "@/lib/inbox/media/files";
import { hasLeftOut } from "@/lib/log/follow/left-out";

/** For the kinds that other features raise as it happens: SQL for whether the cause of `topic` is still there. */
function stillThere(now: Date): Partial<Record<AlertKind, Sql>> {
  const workspaceId = sql`topic.workspace_id`;
  const subjectId = sql`topic.subject_id`;
  const endpointExists = sql`EXISTS (SELECT FROM endpoints WHERE workspace_id = ${workspaceId} AND id::text = ${subjectId})`;
  // What happens in a moment has no end to see, so it is over once a window has passed without more.
  const isRecent = sql`(topic.untold > 0 OR topic.quiet_until > ${now})`;
  const hasTimeLeft = sql`((topic.facts ->> 'until')::timestamptz <= ${now}) IS NOT TRUE`;
  return {
    deliveries_dead: sql`${endpointExists} AND 0 < (
      SELECT sum(amount) FROM stat_totals
      WHERE workspace_id = ${workspaceId} AND endpoint_id::text = ${subjectId} AND measure = 'unresolved')`,
    // Its closing is looked for apart, since that is told too.
    circuit_open: endpointExists,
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

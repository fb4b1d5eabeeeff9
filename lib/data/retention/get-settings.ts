import type { Context } from "@/lib/access/context";
import { isoOrNull } from "@/lib/base/output";
import { windowStart } from "@/lib/log/events/retention-window";
import { firstSeqAt } from "@/lib/log/events/seq-at";
import type { RetentionDays, Settings } from "./schemas";

interface Extent {
  lastSeq: bigint;
  rows: bigint;
  bytes: number;
  oldestAt: Date | null;
}

/** `seq` has no gaps, so counting is subtraction, and the cost does not grow with the log. */
async function storageOf({ db, workspaceId }: Context, start: Date): Promise<Settings["storage"]> {
  const firstKept = await firstSeqAt(db, workspaceId, start);
  const [extent] = await db.$queryRaw<Extent[]>`
    WITH logs AS MATERIALIZED (
      SELECT workspace_id, last_seq,
        coalesce(last_seq + 1 - (SELECT min(seq) FROM events WHERE workspace_id = h.workspace_id), 0) AS rows
      FROM log_heads h
    )
    SELECT last_seq AS "lastSeq", rows,
      rows::float8 / (SELECT greatest(sum(rows), 1) FROM logs)::float8 * (
        SELECT sum(pg_total_relation_size(name))::float8
        FROM unnest('{events,bodies,deliveries,backlog,attempts}'::regclass[]) name
      ) AS bytes,
      (SELECT created_at FROM events WHERE workspace_id = logs.workspace_id AND seq = ${firstKept}::bigint) AS "oldestAt"
    FROM logs WHERE workspace_id = ${workspaceId}::uuid`;
  const events = Number(extent?.lastSeq ?? 0) + 1 - firstKept;
  return {
    events,
    stubs: Number(extent?.rows ?? 0) - events,
    oldest_event_at: isoOrNull(extent?.oldestAt),
    estimated_bytes: Math.round(extent?.bytes ?? 0),
  };
}

export async function getSettings(context: Context): Promise<Settings> {
  const { db, config, workspaceId } = context;
  const workspace = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const start = await windowStart(context);
  return {
    retention_days: workspace.retentionDays as RetentionDays,
    alert_emails: workspace.alertEmails,
    mail_configured: config.smtpUrl !== undefined,
    window_starts_at: start.toISOString(),
    storage: await storageOf(context, start),
  };
}

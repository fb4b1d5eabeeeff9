import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { lockWorkspace } from "@/lib/access/lock-workspace";
import { refuseIfChanged } from "@/lib/base/changed-elsewhere";
import { isoOrNull } from "@/lib/base/output";
import { countDeadLetters } from "@/lib/delivery/backlog/dead-letters";
import { bytesOfDeliveries, countUnfinished } from "@/lib/delivery/backlog/measure";
import { countExpiring } from "@/lib/inbox/count-expiring";
import { mediaStorageOf } from "@/lib/inbox/media/files";
import { startArchiving, stopArchiving } from "@/lib/inbox/media/follower";
import { firstSeqAt } from "@/lib/log/store/head";
import { eventsAt, extentOf } from "@/lib/log/store/read";
import { firstKeptSeq, windowStart, windowStartOf } from "@/lib/log/store/retention-window";
import type { RetentionDays, RetentionPreview, Settings, UpdateSettingsInput } from "./schemas";

async function storageOf(context: Context, start: Date): Promise<Settings["storage"]> {
  const { db, workspaceId } = context;
  const firstKept = await firstSeqAt(db, workspaceId, start);
  const [[oldest], { lastSeq, rows, allRows, allBytes }, deliveryBytes, media] = await Promise.all([
    eventsAt(db, workspaceId, [firstKept]),
    extentOf(db, workspaceId),
    bytesOfDeliveries(db),
    mediaStorageOf(context),
  ]);
  const events = lastSeq + 1 - firstKept;
  return {
    events,
    stubs: rows - events,
    oldest_event_at: isoOrNull(oldest?.createdAt),
    estimated_bytes: Math.round((rows / Math.max(allRows, 1)) * (allBytes + deliveryBytes)),
    media,
  };
}

export async function getSettings(context: Context): Promise<Settings> {
  const { db, config, workspaceId } = context;
  const workspace = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const start = await windowStart(context);
  return {
    retention_days: workspace.retentionDays as RetentionDays,
    alert_emails: workspace.alertEmails,
    archive_media: workspace.archiveMedia,
    mail_configured: config.smtpUrl !== undefined,
    max_endpoints: config.maxEndpoints,
    window_starts_at: start.toISOString(),
    storage: await storageOf(context, start),
  };
}

export async function updateSettings(
  context: Context,
  { expected, ...input }: UpdateSettingsInput,
): Promise<Settings> {
  const { db, workspaceId } = context;
  const alertEmails = input.alert_emails && [...new Set(input.alert_emails)];
  await db.$transaction(async (transaction) => {
    const before = await lockWorkspace(transaction, workspaceId);
    const shown = {
      retention_days: before.retentionDays,
      alert_emails: before.alertEmails,
      archive_media: before.archiveMedia,
    };
    refuseIfChanged(shown, expected, { ...input, alert_emails: alertEmails });
    await transaction.workspace.update({
      where: { id: workspaceId },
      data: { retentionDays: input.retention_days, alertEmails, archiveMedia: input.archive_media },
    });
    await recordAudit(transaction, context, {
      action: "settings.updated",
      targetId: workspaceId,
      details: { ...input, ...(alertEmails && { alert_emails: alertEmails }) },
    });
    if (input.archive_media === !before.archiveMedia)
      await (input.archive_media ? startArchiving : stopArchiving)(transaction, context);
  });
  return getSettings(context);
}

/** What a window of this length would erase beyond what has expired already. It changes nothing. */
export async function previewRetention(
  context: Context,
  retentionDays: RetentionDays,
): Promise<RetentionPreview> {
  const { db, clock, workspaceId } = context;
  // Read first, so that a change during the count fails the `expected` of whoever acts on it.
  const workspace = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const mark = await db.purgeMark.findUnique({ where: { workspaceId } });
  const start = windowStartOf({ retentionDays, expiredBefore: mark?.expiredBefore ?? null }, clock.now());
  const [keptNow, keptThen] = await Promise.all([firstKeptSeq(context), firstSeqAt(db, workspaceId, start)]);
  const inbox = await countExpiring(db, workspaceId, { firstSeq: keptNow, endSeq: keptThen, before: start });
  return {
    retention_days: retentionDays,
    days_in_force: workspace.retentionDays as RetentionDays,
    window_starts_at: start.toISOString(),
    events_erased: Math.max(0, keptThen - keptNow),
    deliveries_cancelled: await countUnfinished(db, workspaceId, keptNow, keptThen),
    dead_deliveries_lost: await countDeadLetters(db, workspaceId, keptNow, keptThen),
    conversations_erased: inbox.conversations,
    contacts_erased: inbox.contacts,
    files_erased: await db.mediaFile.count({
      where: { workspaceId, state: "kept", seq: { gte: keptNow, lt: keptThen } },
    }),
  };
}

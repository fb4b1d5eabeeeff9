import { counted } from "@/cli/system/print";
import type { BackupSummary } from "@/lib/data/backup/format";

/** What may be printed of a backup: never its key. */
export function backupFacts(file: string, backup: BackupSummary, isEncrypted: boolean): object {
  return {
    file,
    format: backup.postern_backup,
    postern_version: backup.postern_version,
    created_at: backup.created_at,
    events: backup.rows.events ?? 0,
    unfinished_deliveries: backup.rows.backlog ?? 0,
    includes_secret_key: backup.secret_key !== null,
    includes_media: backup.postern_backup > 1,
    media_files: backup.media.saved,
    media_files_left_out: backup.media.kept - backup.media.saved,
    encrypted: isEncrypted,
  };
}

export function describeContent({ rows: { events = 0, backlog = 0 } }: BackupSummary): string {
  return `${counted(events, "event")} and ${counted(backlog, "unfinished delivery", "unfinished deliveries")}`;
}

/** A line of its own, or nothing where the archive had no file. */
export function describeMedia({ postern_backup: format, media: { kept, saved } }: BackupSummary): string {
  if (kept === 0) return "";
  const files = counted(kept, "archived media file");
  if (format === 1) return `\nThe backup does not hold the ${files}. One made with --with-media does.`;
  if (saved === kept) return `\nThe backup holds the ${files}.`;
  return `\nThe backup holds ${saved} of the ${files}. The others were removed meanwhile, or were missing.`;
}

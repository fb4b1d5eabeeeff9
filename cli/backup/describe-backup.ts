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
    encrypted: isEncrypted,
  };
}

export function describeContent({ rows: { events = 0, backlog = 0 } }: BackupSummary): string {
  return `${counted(events, "event")} and ${counted(backlog, "unfinished delivery", "unfinished deliveries")}`;
}

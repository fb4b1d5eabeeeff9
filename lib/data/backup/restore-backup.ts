import type pg from "pg";
import { hasTable, withConnection } from "@/lib/base/db/connect";
import { storedKeyCheck } from "@/lib/base/db/key-check";
import { lockMigrations, migrateDatabase } from "@/lib/base/db/migrate";
import { applyMigration, bundledMigrations, migrationState } from "@/lib/base/db/migrations";
import { StartupError } from "@/lib/base/errors";
import type { BackupSummary } from "./format";
import { loadRows } from "./load-rows";
import { readBackup, type BackupFile } from "./read-backup";

/** Reads the whole file and touches nothing. */
export async function checkBackup(file: BackupFile): Promise<BackupSummary> {
  const [backup, bundled] = await Promise.all([readBackup(file), bundledMigrations()]);
  if (backup.migrations.every((name) => bundled.includes(name))) return backup;
  throw new StartupError(
    `${file.path} was made by a newer version of Postern: upgrade Postern to restore it.`,
  );
}

async function isUsed(client: pg.Client): Promise<boolean> {
  if ((await storedKeyCheck(client)) !== null) return true;
  return (await hasTable(client, "workspaces")) && (await client.query("TABLE workspaces")).rowCount !== 0;
}

/**
 * Makes the tables as they were when the backup was taken, fills them, and then migrates as an upgrade would.
 * `beforeLoading` runs once the database is known to be empty.
 */
export async function restoreBackup(
  databaseUrl: string,
  file: BackupFile,
  { migrations }: BackupSummary,
  beforeLoading: () => void,
): Promise<void> {
  await withConnection(databaseUrl, "restored", async (client) => {
    await lockMigrations(client);
    const { applied, pending } = await migrationState(client);
    if ((await isUsed(client)) || applied.some((name) => !migrations.includes(name))) {
      throw new StartupError(
        "The database is not empty, and a restore overwrites nothing: choose an empty POSTERN_DATA_DIR or DATABASE_URL.",
      );
    }
    beforeLoading();
    for (const name of pending) if (migrations.includes(name)) await applyMigration(client, name);
    await loadRows(client, file);
  });
  await migrateDatabase(databaseUrl);
}

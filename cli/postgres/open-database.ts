import { existsSync } from "node:fs";
import { exitOnSignal } from "@/cli/system/signals";
import type { Settings } from "@/lib/base/config/settings";
import { StartupError } from "@/lib/base/errors";
import { clusterDirIn } from "./cluster";
import { openPrivateDatabase, type PrivateDatabase } from "./private-database";

/** The user's own database if DATABASE_URL is set, else the data folder's private one. */
export async function openDatabaseOf(
  { databaseUrl, dataDir }: Settings,
  warn: (message: string) => void,
): Promise<PrivateDatabase> {
  return databaseUrl ? { url: databaseUrl, close: async () => {} } : openPrivateDatabase(dataDir, warn);
}

/** For a command that was run in the wrong folder, which must not get a new, empty database. */
export function requireDatabase({ databaseUrl, dataDir }: Settings): void {
  if (databaseUrl !== undefined || existsSync(clusterDirIn(dataDir))) return;
  throw new StartupError(
    `There is no database in ${dataDir}: run this where Postern runs, or set POSTERN_DATA_DIR or DATABASE_URL.`,
  );
}

/** Works whether or not Postern is running: a stopped private database is started for as long as it takes. */
export async function withDatabase<Result>(
  settings: Settings,
  work: (databaseUrl: string) => Promise<Result>,
): Promise<Result> {
  exitOnSignal();
  const database = await openDatabaseOf(settings, console.error);
  try {
    return await work(database.url);
  } finally {
    await database.close();
  }
}

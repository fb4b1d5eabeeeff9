import { existsSync } from "node:fs";
import type { Settings } from "@/lib/base/config/settings";
import { StartupError } from "@/lib/base/errors";
import { openDatabaseOf } from "./open-storage";
import { clusterDirIn } from "./postgres/cluster";
import { exitOnSignal } from "./system/exit-on-signal";

export function hasDatabase({ databaseUrl, dataDir }: Settings): boolean {
  return databaseUrl !== undefined || existsSync(clusterDirIn(dataDir));
}

/** For a command that was run in the wrong folder, which must not get a new, empty database. */
export function requireDatabase(settings: Settings): void {
  if (hasDatabase(settings)) return;
  throw new StartupError(
    `There is no database in ${settings.dataDir}: run this where Postern runs, or set POSTERN_DATA_DIR or DATABASE_URL.`,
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

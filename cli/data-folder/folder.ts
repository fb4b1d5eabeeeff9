import { accessSync, closeSync, constants, fsyncSync, mkdirSync, openSync } from "node:fs";
import { StartupError } from "@/lib/base/errors";

export function openDataFolder(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.W_OK | constants.X_OK);
  } catch (error) {
    throw new StartupError(
      `Cannot write to the data folder ${dataDir} (${(error as NodeJS.ErrnoException).code}): set POSTERN_DATA_DIR to a folder of this user's.`,
    );
  }
}

/** A new file's name survives a power cut only once its folder is on disk too. */
export function syncFolder(folder: string): void {
  const handle = openSync(folder, "r");
  fsyncSync(handle);
  closeSync(handle);
}

import { accessSync, constants, mkdirSync } from "node:fs";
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

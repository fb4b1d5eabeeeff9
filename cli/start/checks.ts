import { createServer } from "node:net";
import { openDataFolder } from "@/cli/data-folder/folder";
import { tryLock } from "@/cli/data-folder/lock";
import type { Settings } from "@/lib/base/config/settings";
import { StartupError } from "@/lib/base/errors";
import { listen } from "@/lib/base/process/listen";
import type { Role } from "./roles";

/** A data folder with a private database takes one process of each role. Gives a function that frees the role. */
export async function claimRole(dataDir: string, role: Role): Promise<() => void> {
  openDataFolder(dataDir);
  const lock = await tryLock(dataDir, role);
  if (lock.held) return lock.release;
  throw new StartupError(
    `Postern is already running its ${role} role on ${dataDir} (process ${lock.holderPid}): stop it, or choose another POSTERN_DATA_DIR.`,
  );
}

/** Finds a taken port before the database is started for nothing. */
export async function requireFreePort(settings: Settings): Promise<void> {
  const probe = createServer((socket) => socket.destroy());
  await listen(probe, settings);
  await new Promise((resolve) => probe.close(resolve));
}

/** Checked only at the start: later on, Postern keeps taking events while Redis is away. */
export async function requireRedis(url: string, warn: (message: string) => void): Promise<void> {
  const { examineRedis } = await import("@/lib/base/queue/examine-redis");
  const { warning } = await examineRedis(url);
  if (warning) warn(`${warning.message} ${warning.remedy}`);
}

import { createServer } from "node:net";
import { openDataFolder } from "@/cli/data-folder/folder";
import { tryLock } from "@/cli/data-folder/lock";
import { SECOND } from "@/lib/base/clock";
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
export async function requireRedis(url: string): Promise<void> {
  const { Redis } = await import("ioredis");
  const patience = { connectTimeout: 10 * SECOND, commandTimeout: 10 * SECOND };
  const redis = new Redis(url, { ...patience, lazyConnect: true, retryStrategy: null });
  let cause: NodeJS.ErrnoException | undefined;
  redis.on("error", (error) => (cause ??= error));
  try {
    await redis.connect();
    await redis.ping();
  } catch (error) {
    cause ??= error as Error;
    throw new StartupError(
      `Cannot connect to Redis at ${new URL(url).host} (${cause.message || cause.code}): check REDIS_URL and that the server is running.`,
    );
  } finally {
    redis.disconnect();
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { openDataFolder } from "@/cli/data-folder/folder";
import { tryLock } from "@/cli/data-folder/lock";
import { createBackOff } from "@/cli/system/back-off";
import { clusterDirIn, clusterUrl, prepareCluster } from "./cluster";
import { acceptsQueries, startServer, type PostgresServer } from "./start-server";

const WATCH_INTERVAL_MS = 250;

export interface PrivateDatabase {
  url: string;
  close(): Promise<void>;
}

/**
 * Keeps a data folder's PostgreSQL running until `close`. Several commands may use one folder: whichever
 * holds the lock runs the server, and another takes over when that one leaves.
 */
export async function openPrivateDatabase(
  dataDir: string,
  warn: (message: string) => void,
): Promise<PrivateDatabase> {
  openDataFolder(dataDir);
  const clusterDir = clusterDirIn(dataDir);
  let releaseLock: (() => void) | undefined;
  let server: PostgresServer | undefined;
  let closing = false;
  let wake = (): void => {};

  async function startIfLockHeld(): Promise<void> {
    if (!releaseLock) {
      const lock = await tryLock(dataDir, "db");
      if (!lock.held) return;
      releaseLock = lock.release;
    }
    server = await startServer(await prepareCluster(dataDir));
  }

  async function keepRunning(): Promise<void> {
    const nextWait = createBackOff();
    const waitFor = (event: Promise<unknown>): Promise<unknown> =>
      new Promise((resolve) => void event.then((wake = () => resolve(undefined))));
    while (!closing) {
      if (server) {
        await waitFor(server.exited);
        if (closing) return;
        server = undefined;
        warn("The private database stopped. Starting it again.");
      }
      await waitFor(sleep(releaseLock ? nextWait() : WATCH_INTERVAL_MS));
      if (!closing) await startIfLockHeld().catch((error: Error) => warn(error.message));
    }
  }

  do await startIfLockHeld();
  while (!server && !(await acceptsQueries(clusterDir)));
  const kept = keepRunning();

  return {
    url: clusterUrl(clusterDir),
    async close() {
      closing = true;
      wake();
      await kept;
      await server?.stop();
      releaseLock?.();
    },
  };
}

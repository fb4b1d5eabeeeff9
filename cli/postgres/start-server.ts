import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { isListening, shortPathTo } from "@/cli/system/unix-sockets";
import { SECOND } from "@/lib/base/clock";
import { StartupError } from "@/lib/base/errors";
import { clusterUrl, lastComplaint, runOnCluster, type Cluster } from "./cluster";
import { serverSettings, type ServerSettings } from "./server-settings";
import { killStuckSessions } from "./stuck-sessions";

const SOCKET = `.s.PGSQL.${serverSettings().port}`;
const POLL_MS = 40;
const STUCK_AFTER_MS = 3 * SECOND;
const LEFTOVER_PATIENCE_MS = 30 * SECOND;
/** PostgreSQL's "fast" shutdown: it ends the sessions and writes a checkpoint. */
const SHUT_DOWN = "SIGINT";

export interface PostgresServer {
  exited: Promise<unknown>;
  stop(): Promise<void>;
}

export async function acceptsQueries(clusterDir: string): Promise<boolean> {
  const client = new pg.Client({ connectionString: clusterUrl(clusterDir), ssl: false });
  client.on("error", () => {});
  try {
    await client.connect();
    await client.end();
    return true;
  } catch {
    return false;
  }
}

/**
 * A killed Postern leaves a pid file, and maybe a live server. The pid is trusted only while the socket
 * answers, since it may be another program's by now. Removing the file is safe: PostgreSQL also refuses to
 * start while any process holds the cluster's shared memory.
 */
async function clearLeftovers(clusterDir: string): Promise<void> {
  const pidFile = join(clusterDir, "postmaster.pid");
  const socket = join(shortPathTo(clusterDir), SOCKET);
  if ((await isListening(socket)) && existsSync(pidFile)) {
    process.kill(parseInt(readFileSync(pidFile, "utf8"), 10), SHUT_DOWN);
    while (await isListening(socket)) await sleep(POLL_MS);
    // It removes the file last, and must not remove its successor's.
    const deadline = Date.now() + 2 * SECOND;
    while (existsSync(pidFile) && Date.now() < deadline) await sleep(POLL_MS);
  }
  rmSync(pidFile, { force: true });
  rmSync(`${socket}.lock`, { force: true });
}

async function launch(cluster: Cluster, settings: ServerSettings): Promise<PostgresServer | undefined> {
  const args = Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  const child = runOnCluster(cluster, "postgres", args);
  const shutDown = (): boolean => child.kill(SHUT_DOWN);
  process.once("exit", shutDown);
  const exited = once(child, "exit").finally(() => process.off("exit", shutDown));
  // No deadline: replaying the write-ahead log after a crash takes as long as it takes.
  while (!(await acceptsQueries(cluster.dir))) {
    if (await Promise.race([exited, sleep(POLL_MS)])) return undefined;
  }
  return {
    exited,
    async stop() {
      shutDown();
      await exited;
    },
  };
}

/** Starts the cluster's server and waits until it takes queries. No other process may be running or starting it. */
export async function startServer(cluster: Cluster, overrides: ServerSettings = {}): Promise<PostgresServer> {
  const startedAt = performance.now();
  for (;;) {
    await clearLeftovers(cluster.dir);
    const server = await launch(cluster, { ...serverSettings(), ...overrides });
    if (server) return server;
    const complaint = lastComplaint(cluster);
    const waitedMs = performance.now() - startedAt;
    // The sessions of a killed server take a moment to notice, and hold its memory until then.
    if (!complaint.includes("still in use") || waitedMs > LEFTOVER_PATIENCE_MS) {
      throw new StartupError(`The private database did not start (${complaint}): see ${cluster.logFile}.`);
    }
    if (waitedMs > STUCK_AFTER_MS) await killStuckSessions(cluster.dir);
    await sleep(SECOND / 4);
  }
}

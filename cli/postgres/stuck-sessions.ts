import { readdir, readFile, readlink, realpath } from "node:fs/promises";

/** What PostgreSQL calls the processes that its server starts. They all work in the cluster's folder. */
const SESSION_TITLE = "postgres: ";

/**
 * Kills what is left of a cluster's dead server. A process that waits for a lock of one that was killed never notices
 * the server's end, and no new server starts while it lives. Only Linux says which processes these are.
 */
export async function killStuckSessions(clusterDir: string): Promise<void> {
  if (process.platform !== "linux") return;
  const folder = await realpath(clusterDir);
  for (const pid of (await readdir("/proc")).filter((name) => /^\d+$/.test(name))) {
    try {
      if ((await readlink(`/proc/${pid}/cwd`)) !== folder) continue;
      if ((await readFile(`/proc/${pid}/cmdline`, "utf8")).startsWith(SESSION_TITLE))
        process.kill(Number(pid), "SIGKILL");
    } catch {
      // It is another user's, or has ended meanwhile.
    }
  }
}

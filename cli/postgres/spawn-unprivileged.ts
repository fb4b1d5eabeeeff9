import { execFileSync, spawn, spawnSync, type ChildProcess, type SpawnOptions } from "node:child_process";
import { closeSync, openSync, statSync } from "node:fs";
import { StartupError } from "@/lib/base/errors";

const USER_NAMESPACE = ["--user", "--map-user=65534", "--map-group=65534"];

function hasUserNamespaces(): boolean {
  return spawnSync("unshare", [...USER_NAMESPACE, "true"]).status === 0;
}

/** Whether PostgreSQL must run under another account, which could not reach programs in root's private folders. */
export function needsServiceAccount(): boolean {
  return process.getuid?.() === 0 && !hasUserNamespaces();
}

function handOverToServiceAccount(clusterDir: string): void {
  const account = ["postgres", "nobody"].find((name) => spawnSync("id", [name]).status === 0);
  if (!account) {
    throw new StartupError(
      "PostgreSQL refuses to run as root: start Postern as another user, or set DATABASE_URL.",
    );
  }
  const group = execFileSync("id", ["-g", account], { encoding: "utf8" }).trim();
  execFileSync("chown", ["-R", `${account}:${group}`, clusterDir]);
}

/**
 * Runs one of PostgreSQL's programs on a cluster. They refuse root, so root runs them in a user namespace,
 * or, where there are none (as in most containers), as the account that owns the cluster.
 */
export function spawnUnprivileged(
  program: string,
  clusterDir: string,
  args: string[],
  log: number,
): ChildProcess {
  const options: SpawnOptions = {
    cwd: "/",
    // Its own process group: Ctrl-C must not stop the database before those who use it.
    detached: true,
    env: { PATH: process.env.PATH, LC_ALL: "C", NODE_ENV: process.env.NODE_ENV },
    stdio: ["ignore", log, log],
  };
  if (process.getuid?.() !== 0) return spawn(program, ["-D", clusterDir, ...args], options);

  if (statSync(clusterDir).uid === 0) {
    if (hasUserNamespaces()) {
      return spawn("unshare", [...USER_NAMESPACE, program, "-D", clusterDir, ...args], options);
    }
    handOverToServiceAccount(clusterDir);
  }
  const { uid, gid } = statSync(clusterDir);
  // That account cannot walk through root's private folders, but on Linux it can use one that is already open.
  const folder = openSync(clusterDir, "r");
  try {
    const path = process.platform === "linux" ? "/proc/self/fd/3" : clusterDir;
    return spawn(program, ["-D", path, ...args], {
      ...options,
      uid,
      gid,
      stdio: ["ignore", log, log, folder],
    });
  } finally {
    closeSync(folder);
  }
}

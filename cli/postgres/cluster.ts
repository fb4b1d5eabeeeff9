import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { shortPathTo } from "@/cli/system/unix-sockets";
import { StartupError } from "@/lib/base/errors";
import { requirePrograms, type PostgresPrograms } from "./programs";
import { spawnUnprivileged } from "./spawn-unprivileged";

const USER = "postern";

export interface Cluster {
  dir: string;
  logFile: string;
  programs: PostgresPrograms;
}

export function clusterDirIn(dataDir: string): string {
  return join(dataDir, "postgres");
}

export function clusterUrl(clusterDir: string, database = "postgres"): string {
  return `postgresql://${USER}@localhost/${database}?host=${encodeURIComponent(shortPathTo(clusterDir))}`;
}

export function runOnCluster(cluster: Cluster, program: string, args: string[]): ChildProcess {
  const log = openSync(cluster.logFile, "a", 0o600);
  try {
    return spawnUnprivileged(join(cluster.programs.folder, program), cluster.dir, args, log);
  } finally {
    closeSync(log);
  }
}

/** The last thing that PostgreSQL complained of, other than being asked too early. */
export function lastComplaint({ logFile }: Cluster): string {
  const complaints = [
    ...readFileSync(logFile, "utf8").matchAll(/(?:FATAL|PANIC|error): +(?! |the database system is)(.+)/g),
  ];
  return complaints.at(-1)?.[1] ?? "no reason given";
}

async function createCluster(cluster: Cluster, extraArgs: string[]): Promise<void> {
  // Made under another name, so that a start killed half-way leaves nothing that looks like a database.
  const drafts = `${cluster.dir}.new`;
  rmSync(drafts, { recursive: true, force: true, maxRetries: 5 });
  mkdirSync(drafts);
  const draft = { ...cluster, dir: mkdtempSync(`${drafts}/`) };
  const initdb = runOnCluster(draft, "initdb", [
    `--username=${USER}`,
    "--auth-local=trust",
    "--auth-host=reject",
    "--encoding=UTF8",
    // Byte order does not change with the C library, so an upgrade of the system cannot spoil an index.
    "--locale=C",
    `--lc-ctype=${process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8"}`,
    "--data-checksums",
    "--no-instructions",
    ...extraArgs,
  ]);
  const [exitCode] = await once(initdb, "exit");
  if (exitCode === 0) renameSync(draft.dir, cluster.dir);
  rmSync(drafts, { recursive: true });
  if (exitCode !== 0) {
    throw new StartupError(
      `The private database could not be created (${lastComplaint(cluster)}): see ${cluster.logFile}.`,
    );
  }
}

/** The cluster of a data folder, created if there is none, with programs of its own major version. */
export async function prepareCluster(
  dataDir: string,
  { installDir = join(dataDir, "programs"), initdbArgs = [] as string[] } = {},
): Promise<Cluster> {
  const dir = clusterDirIn(dataDir);
  const versionFile = join(dir, "PG_VERSION");
  const major = existsSync(versionFile) ? Number(readFileSync(versionFile, "utf8")) : undefined;
  if (major === undefined && existsSync(dir)) {
    throw new StartupError(
      `${dir} is not a whole PostgreSQL cluster: restore it from a backup, or move it away.`,
    );
  }
  const programs = await requirePrograms(installDir, major);
  const cluster = { dir, logFile: join(dataDir, "postgres.log"), programs };
  if (major === undefined) await createCluster(cluster, initdbArgs);
  return cluster;
}

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { installPackage, isProgram, pathFolders } from "@/cli/system/programs";
import { OLDEST_POSTGRES } from "@/lib/base/db/connect";
import { StartupError } from "@/lib/base/errors";
import { needsServiceAccount } from "./spawn-unprivileged";

export interface PostgresPrograms {
  folder: string;
  major: number;
}

/** Where Debian, Red Hat and Homebrew keep one folder for each version, off PATH. */
const VERSIONED_FOLDERS: [parent: string, name: RegExp][] = [
  ["/usr/lib/postgresql", /^\d+$/],
  ["/usr", /^pgsql-\d+$/],
  ["/opt/homebrew/opt", /^postgresql/],
  ["/usr/local/opt", /^postgresql/],
  ["/home/linuxbrew/.linuxbrew/opt", /^postgresql/],
];
const HOMEBREW_VERSION = 17;

function candidateFolders(installDir: string): string[] {
  const versioned = VERSIONED_FOLDERS.filter(([parent]) => existsSync(parent)).flatMap(([parent, pattern]) =>
    readdirSync(parent)
      .filter((name) => pattern.test(name))
      .sort()
      .reverse()
      .map((name) => join(parent, name, "bin")),
  );
  return [join(installDir, "bin"), ...pathFolders(), ...versioned].map((folder) => resolve(folder));
}

function findPrograms(installDir: string, wanted: number | undefined): PostgresPrograms | undefined {
  for (const folder of candidateFolders(installDir)) {
    if (!isProgram(join(folder, "postgres")) || !isProgram(join(folder, "initdb"))) continue;
    const { stdout } = spawnSync(join(folder, "postgres"), ["--version"], { encoding: "utf8" });
    const major = Number(/\(PostgreSQL\) (\d+)/.exec(stdout)?.[1]);
    if (wanted === undefined ? major >= OLDEST_POSTGRES : major === wanted) return { folder, major };
  }
  return undefined;
}

/** The machine's PostgreSQL programs, installed if need be. A cluster opens only with its own `major` version. */
export async function requirePrograms(installDir: string, major?: number): Promise<PostgresPrograms> {
  const found = findPrograms(installDir, major);
  if (found) return found;
  const title = major
    ? `PostgreSQL ${major} (the version of the private database)`
    : `PostgreSQL ${OLDEST_POSTGRES} or newer`;
  const spec = major ? `postgresql=${major}` : `postgresql>=${OLDEST_POSTGRES}`;
  await installPackage({
    title,
    apt: major ? `postgresql-${major}` : "postgresql",
    brew: `postgresql@${major ?? HOMEBREW_VERSION}`,
    conda: needsServiceAccount() ? undefined : { spec, prefix: installDir },
  });
  const installed = findPrograms(installDir, major);
  if (installed) return installed;
  throw new StartupError(
    `${title} is still missing after the install: put its programs on PATH, or set DATABASE_URL.`,
  );
}

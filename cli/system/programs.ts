import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { createInterface } from "node:readline/promises";
import { StartupError } from "@/lib/base/errors";

export function pathFolders(): string[] {
  return (process.env.PATH ?? "").split(delimiter).filter(Boolean);
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The full path of the first of `names` that is on PATH. */
export function findProgram(...names: string[]): string | undefined {
  return names.flatMap((name) => pathFolders().map((folder) => resolve(folder, name))).find(isProgram);
}

/** One program under the names that the package managers know it by. */
export interface SystemPackage {
  title: string;
  /** Undefined for what Debian does not have. */
  apt?: string;
  brew: string;
  conda?: { spec: string; prefix: string };
}

type Command = [program: string, ...args: string[]];

function aptCommands(name: string): Command[] | undefined {
  const update: Command = ["apt-get", "update"];
  const install: Command = ["apt-get", "install", "-y", "--no-install-recommends", name];
  if (process.getuid?.() === 0) return [update, install];
  const maySudo =
    findProgram("sudo") && (process.stdin.isTTY || spawnSync("sudo", ["-n", "true"]).status === 0);
  return maySudo ? [update, install].map((command) => ["sudo", ...command]) : undefined;
}

function installCommands({ apt, brew, conda }: SystemPackage): Command[] | undefined {
  if (conda && findProgram("micromamba")) {
    const verb = existsSync(`${conda.prefix}/conda-meta`) ? "install" : "create";
    return [["micromamba", verb, "-y", "-q", "-p", conda.prefix, "-c", "conda-forge", conda.spec]];
  }
  const withApt = apt && findProgram("apt-get") ? aptCommands(apt) : undefined;
  return withApt ?? (findProgram("brew") ? [["brew", "install", brew]] : undefined);
}

async function agrees(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return true;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^(y|yes|)$/i.test((await terminal.question(`${question} [Y/n] `)).trim());
  } catch {
    // Ctrl-C and Ctrl-D reject the question.
    return false;
  } finally {
    terminal.close();
  }
}

/** Installs with a package manager that is there, asking first on a terminal. */
export async function installPackage(wanted: SystemPackage): Promise<void> {
  const commands = installCommands(wanted);
  const shown = commands?.map((command) => command.join(" ")).join(" && ");
  if (!commands || !(await agrees(`${wanted.title} is not installed. Install it with "${shown}"?`))) {
    const byHand =
      process.platform === "darwin" || !wanted.apt
        ? `brew install ${wanted.brew}`
        : `sudo apt-get install ${wanted.apt}`;
    throw new StartupError(`${wanted.title} is not installed: run "${shown ?? byHand}" and try again.`);
  }
  console.error(`Installing ${wanted.title}: ${shown}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  for (const [program, ...args] of commands) {
    const { status } = spawnSync(program, args, { stdio: ["inherit", 2, 2], env });
    // One broken repository fails `apt-get update`, though the others may have the package.
    if (status !== 0 && !args.includes("update")) {
      throw new StartupError(`Installing ${wanted.title} failed: install it yourself and try again.`);
    }
  }
}

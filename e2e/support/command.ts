import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "@/lib/base/config/package";
import { withoutSettings } from "@/lib/base/config/settings";
import "./tools";

export interface CommandOptions {
  env?: Record<string, string | undefined>;
  /** By default the system's temporary folder, out of reach of a developer's own .env. */
  cwd?: string;
}

export function temporaryFolder() {
  const path = mkdtempSync(join(tmpdir(), "postern-test-"));
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}

/** Runs a Node program with none of the developer's settings, and keeps what it prints. */
export function runNode(args: string[], { env, cwd = tmpdir() }: CommandOptions = {}) {
  const child = spawn(process.execPath, args, {
    cwd,
    // Its own process group, which a test can signal the way a terminal does.
    detached: true,
    env: { ...withoutSettings(process.env), NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
  const terminate = () => child.kill("SIGTERM");
  process.once("exit", terminate);
  const printed = { all: "", stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
      printed.all += text;
      child.emit("printed");
    });
  }
  /** The exit code, once the program and all that share its output have ended. */
  const exited = new Promise<number | null>((resolve) => child.once("close", resolve));
  void exited.then(() => process.off("exit", terminate));

  return {
    pid: child.pid!,
    stdin: child.stdin,
    exited,
    output: () => printed.all,
    stdout: () => printed.stdout,
    stderr: () => printed.stderr,
    waitForOutput(pattern: RegExp) {
      return new Promise<RegExpExecArray>((resolve, reject) => {
        const check = () => {
          const match = pattern.exec(printed.all);
          if (!match) return;
          child.off("printed", check);
          resolve(match);
        };
        child.on("printed", check);
        check();
        void exited.then(() => reject(new Error(`It ended without printing ${pattern}:\n${printed.all}`)));
      });
    },
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

/** Runs the built `postern` command. */
export function postern(
  args: string[],
  options?: CommandOptions,
  program = join(packageRoot, "dist/cli.js"),
) {
  return runNode([program, ...args], options);
}

export type Command = ReturnType<typeof runNode>;

/** Runs `postern` to its end. */
export async function posternResult(args: string[], options?: CommandOptions) {
  const command = postern(args, options);
  const exitCode = await command.exited;
  const [stdout, stderr] = [command.stdout(), command.stderr()];
  return {
    exitCode,
    stdout,
    stderr,
    json: args.includes("--json") && stdout ? JSON.parse(stdout) : undefined,
  };
}

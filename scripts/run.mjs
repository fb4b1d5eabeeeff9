import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

const NO_TELEMETRY = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1" };
const SIGNALS = ["SIGINT", "SIGTERM"];

/** Runs a program in the project's folder, and ends this process too if it fails or is interrupted. */
export async function run([program, ...args], { env, stdio = "inherit" } = {}) {
  const PATH = `${root}/node_modules/.bin:${process.env.PATH}`;
  const child = spawn(program, args, {
    cwd: root,
    stdio,
    env: { ...process.env, PATH, ...NO_TELEMETRY, ...env },
  });
  let interrupted = false;
  const interrupt = (signal) => {
    interrupted = true;
    child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  // Another program that runs beside this one may fail first.
  const end = () => child.kill();
  process.on("exit", end);
  const [exitCode] = await once(child, "exit");
  process.off("exit", end);
  for (const signal of SIGNALS) process.off(signal, interrupt);
  if (interrupted) process.exit(130);
  if (exitCode !== 0) {
    console.error(`"${[program, ...args].join(" ")}" failed.`);
    process.exit(exitCode ?? 1);
  }
}

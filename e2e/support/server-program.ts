import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import "./tools";

/** Runs a server until it prints `readyText`. Gives the way to kill it. */
export async function startServerProgram(
  program: string,
  args: string[],
  readyText: string,
  options: SpawnOptions,
) {
  const server = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const kill = () => server.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(server, "exit").finally(() => process.off("exit", kill));
  let output = "";
  await new Promise<void>((resolve, reject) => {
    for (const stream of [server.stdout!, server.stderr!]) {
      stream.on("data", (chunk) => {
        if (output.includes(readyText)) return;
        output += chunk;
        if (output.includes(readyText)) resolve();
      });
    }
    exited.then(() => reject(new Error(`${program} did not start:\n${output}`)), reject);
  });
  return async () => {
    kill();
    await exited;
  };
}

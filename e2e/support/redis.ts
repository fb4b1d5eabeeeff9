import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { freePort } from "./free-port";
import "./tools";

export interface TestRedis {
  url: string;
  stop(): Promise<void>;
}

/** A real Redis that keeps nothing on disk. Give the `port` of a stopped one to bring it back, empty. */
export async function startRedis(port?: number): Promise<TestRedis> {
  port ??= await freePort();
  const args = ["--port", String(port), "--bind", "127.0.0.1", "--save", "", "--appendonly", "no"];
  const server = spawn("redis-server", args, { cwd: tmpdir(), stdio: ["ignore", "pipe", "inherit"] });
  const kill = () => server.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(server, "exit").finally(() => process.off("exit", kill));
  let output = "";
  await new Promise<void>((resolve, reject) => {
    server.stdout.on("data", (chunk) => {
      output += chunk;
      if (output.includes("Ready to accept connections")) resolve();
    });
    exited.then(() => reject(new Error(`Redis did not start:\n${output}`)), reject);
  });
  return {
    url: `redis://127.0.0.1:${port}`,
    async stop() {
      kill();
      await exited;
    },
  };
}

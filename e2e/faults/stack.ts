import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { movableClock } from "@/e2e/support/movable-clock";
import { temporaryFolder } from "../support/command";
import { administer } from "../support/database";
import { freePort } from "../support/free-port";
import { startProduct, type Product } from "../support/product";
import { startRedis } from "../support/redis";
import { startSmtpServer } from "../support/smtp";
import { mountSmallDisk } from "./small-disk";

export interface Layout {
  queue: "PostgreSQL" | "Redis";
  /** Each is a web process and a worker. */
  instances: 1 | 2;
  /** The data folder is in memory, on a file system that can be filled. */
  smallDisk?: boolean;
}

/** Short waits, so that a receiver's failures are made good within the run. Leases and time-outs are the real ones. */
const SETTINGS = {
  POSTERN_RETRY_SCHEDULE: "250ms,500ms,1s",
  POSTERN_CIRCUIT_TICK: "500ms",
  POSTERN_SECRET_KEY: "a-key-for-the-fault-suite-0123456789",
};

function childrenOf(parent: number) {
  return execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/ +/).map(Number))
    .flatMap(([pid, parentPid]) => (parentPid === parent ? [pid!] : []));
}

function familyOf(pid: number): number[] {
  return [pid, ...childrenOf(pid).flatMap(familyOf)];
}

/** `kill -9` for these processes and all that they started. */
export function killFamilies(...parents: number[]) {
  for (const pid of parents.flatMap(familyOf)) {
    try {
      process.kill(pid, "SIGKILL");
    } catch (error: any) {
      if (error.code !== "ESRCH") throw error;
    }
  }
}

/** The real product. The first instance runs its private PostgreSQL, with fsync on, and a second shares it. */
export async function startStack({ queue, instances, smallDisk }: Layout, program?: string) {
  const folder = temporaryFolder();
  const dataDir = join(folder.path, "data");
  const smtp = await startSmtpServer();
  const ports = await Promise.all(Array.from({ length: instances }, freePort));
  const stack = {
    smtp,
    clock: movableClock(folder.path),
    disk: smallDisk ? mountSmallDisk(dataDir) : undefined,
    redis: queue === "Redis" ? await startRedis() : undefined,
    products: [] as Product[],
    query: (statement: string) => administer(statement, stack.products[0]!.databaseUrl),

    async startProducts() {
      const started: Product[] = [];
      for (const port of ports) {
        const env = {
          ...SETTINGS,
          ...stack.clock.env,
          PORT: String(port),
          SMTP_URL: smtp.url,
          REDIS_URL: stack.redis?.url,
        };
        const databaseUrl = started[0]?.databaseUrl;
        const storage = databaseUrl ? { databaseUrl } : { dataDir };
        started.push(await startProduct({ ...storage, env, program }));
        stack.products = [...started];
      }
    },
    /** The one that runs the database goes last. */
    async stopProducts() {
      for (const product of stack.products.toReversed()) await product.stop();
    },
    async stop() {
      await stack.stopProducts();
      await Promise.all([stack.redis?.stop(), smtp.stop()]);
      stack.disk?.unmount();
      folder.remove();
    },
  };
  await stack.startProducts();
  return stack;
}

export type Stack = Awaited<ReturnType<typeof startStack>>;

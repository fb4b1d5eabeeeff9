import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isListening, shortPathTo } from "@/cli/system/unix-sockets";

const TRIES = 4;

export type LockResult = { held: true; release(): void } | { held: false; holderPid: number };

async function findLiveClaim(folder: string, name: string, except?: string): Promise<string | undefined> {
  for (const claim of readdirSync(folder)) {
    if (!claim.startsWith(`${name}.`) || claim === except) continue;
    if (await isListening(join(folder, claim))) return claim;
    rmSync(join(folder, claim), { force: true });
  }
  return undefined;
}

async function makeClaim(folder: string, claim: string): Promise<() => void> {
  const server = createServer((socket) => socket.destroy()).unref();
  // Named only once it listens, or a rival would remove it as dead.
  const draft = join(folder, `_${claim}`);
  await once(server.listen({ path: draft, writableAll: true }), "listening");
  renameSync(draft, join(folder, claim));
  return () => {
    rmSync(join(folder, claim), { force: true });
    server.close();
  };
}

/**
 * A lock that dies with its process, so a crash never leaves it taken. Each contender listens on a socket
 * of its own and then looks for another that answers; two that see each other both step back and try again.
 */
export async function tryLock(dataDir: string, name: string): Promise<LockResult> {
  mkdirSync(join(dataDir, "locks"), { recursive: true, mode: 0o700 });
  const folder = shortPathTo(join(dataDir, "locks"));
  for (let tries = 1; ; tries++) {
    let rival = await findLiveClaim(folder, name);
    if (!rival) {
      const claim = `${name}.${process.pid}.${randomBytes(3).toString("hex")}`;
      const release = await makeClaim(folder, claim);
      rival = await findLiveClaim(folder, name, claim);
      if (!rival) return { held: true, release };
      release();
    }
    if (tries === TRIES) return { held: false, holderPid: Number(rival.split(".")[1]) };
    await sleep(randomInt(10, 100));
  }
}

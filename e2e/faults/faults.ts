import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { DAY } from "@/lib/base/clock";
import { startRedis } from "../support/redis";
import { MISBEHAVIOURS, type LedgerReceiver } from "./ledger-receiver";
import type { Random } from "./random";
import { killFamilies, type Layout, type Stack } from "./stack";
import { waitUntil } from "./wait-until";

export interface Scene {
  stack: Stack;
  random: Random;
  /** Never fails, so any failed attempt of its is Postern's doing. */
  steady: LedgerReceiver;
  moody: LedgerReceiver;
  /** Its endpoint asks for order, and it misbehaves whenever `moody` does. */
  ordered: LedgerReceiver;
  mailsAccepted: number;
  /** From the signal until the last process had ended. */
  gracefulStops: { from: number; to: number }[];
}

export interface Fault {
  name: string;
  needs?(layout: Layout): boolean | undefined;
  /** The receiver whose recovery is timed. */
  victim?: "moody";
  /** Resolves when the cause is gone, and all that is left is for Postern to recover. */
  inflict(scene: Scene): Promise<unknown>;
  /** What an operator or a process manager must do then. It counts towards the time to recover. */
  restart?(scene: Scene): Promise<unknown>;
}

/** A first attempt's lease is 8 seconds. */
const PAST_THE_LEASE_MS = 9000;
const FIRST_ATTEMPT_MS = 3000;

const killOne = (role: "web" | "worker", { stack, random }: Scene) =>
  killFamilies(random.pick(stack.products).pidOf(role));

/** A commit takes a millisecond or two, so a kill would seldom find a POST between its arrival and its commit. */
async function killWebBeforeCommit(scene: Scene) {
  const holding = scene.stack.query("SELECT pg_sleep(0.6) FROM (SELECT FROM log_heads FOR UPDATE) held");
  await sleep(scene.random.between(200, 400));
  killOne("web", scene);
  await holding;
}

const freezeWorker =
  (least: number, most: number) =>
  async ({ stack, random }: Scene) => {
    const pid = random.pick(stack.products).pidOf("worker");
    process.kill(pid, "SIGSTOP");
    await sleep(random.between(least, most));
    process.kill(pid, "SIGCONT");
  };

async function setReadOnly({ query }: Stack, value: "on" | "off") {
  await query(`ALTER SYSTEM SET default_transaction_read_only = ${value}`);
  await query("SELECT pg_reload_conf()");
}

const onRedis = ({ queue }: Layout) => queue === "Redis";

async function fillDisk({ stack, random }: Scene) {
  stack.disk!.fill();
  const isRefused = async () => (await fetch(`${stack.products[0]!.url}/readyz`)).status === 503;
  if (!(await waitUntil(isRefused))) throw new Error("/readyz answered 200 with a full disk.");
  await sleep(random.between(1500, 3000));
  stack.disk!.makeRoom();
}

/** The receiver fails meanwhile, so that retries are scheduled by the wrong clock. */
const jumpClock =
  (days: number) =>
  async ({ stack, moody, random }: Scene) => {
    moody.misbehaviour = "resets";
    await sleep(random.between(200, 400));
    stack.clock.setOffset(days * DAY);
    await sleep(random.between(1500, 2500));
    stack.clock.setOffset(0);
    moody.misbehaviour = undefined;
  };

export const FAULTS: Fault[] = [
  { name: "kill -9 a web process", inflict: killWebBeforeCommit },
  { name: "kill -9 a worker", inflict: async (scene) => killOne("worker", scene) },
  {
    name: "kill -9 PostgreSQL",
    inflict: async ({ stack }) => killFamilies(stack.products[0]!.pidOf("postgres")),
  },
  {
    name: "kill -9 everything",
    async inflict({ stack }) {
      killFamilies(...stack.products.map(({ pid }) => pid));
      await stack.redis?.stop();
      await stack.stopProducts();
    },
    async restart({ stack }) {
      stack.redis &&= await startRedis(Number(new URL(stack.redis.url).port));
      await stack.startProducts();
    },
  },
  {
    name: "freeze a worker past its lease",
    inflict: freezeWorker(PAST_THE_LEASE_MS, PAST_THE_LEASE_MS + 1000),
  },
  {
    name: "freeze a worker past a deadline",
    inflict: freezeWorker(FIRST_ATTEMPT_MS, FIRST_ATTEMPT_MS + 1000),
  },
  {
    name: "flush Redis",
    needs: onRedis,
    async inflict({ stack }) {
      const redis = new Redis(stack.redis!.url);
      await redis.flushall();
      await redis.quit();
    },
  },
  {
    name: "restart Redis, empty",
    needs: onRedis,
    async inflict({ stack, random }) {
      await stack.redis!.stop();
      await sleep(random.between(500, 2000));
      stack.redis = await startRedis(Number(new URL(stack.redis!.url).port));
    },
  },
  {
    name: "cut every database connection",
    inflict: ({ stack }) =>
      stack.query(`
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`),
  },
  {
    name: "make the database read-only",
    async inflict({ stack, random }) {
      await setReadOnly(stack, "on");
      await sleep(random.between(1000, 3000));
      await setReadOnly(stack, "off");
    },
  },
  { name: "fill the disk", needs: ({ smallDisk }) => smallDisk, inflict: fillDisk },
  { name: "put the clock two days ahead", victim: "moody", inflict: jumpClock(2) },
  { name: "put the clock a year ahead", victim: "moody", inflict: jumpClock(365) },
  {
    name: "stop the mail server",
    async inflict(scene) {
      const { smtp, products } = scene.stack;
      await smtp.stop();
      if ((await products[0]!.api("POST", "/v1/alerts/test")).status < 300) scene.mailsAccepted++;
      await sleep(scene.random.between(1000, 2000));
      await smtp.restart();
    },
  },
  {
    name: "restart gracefully",
    async inflict({ stack, gracefulStops }) {
      const from = Date.now();
      await stack.stopProducts();
      gracefulStops.push({ from, to: Date.now() });
    },
    restart: ({ stack }) => stack.startProducts(),
  },
  ...(Object.keys(MISBEHAVIOURS) as (keyof typeof MISBEHAVIOURS)[]).map((misbehaviour): Fault => ({
    name: `a receiver ${misbehaviour}`,
    victim: "moody",
    async inflict({ moody, random }) {
      moody.misbehaviour = misbehaviour;
      await sleep(random.between(500, 1500));
      moody.misbehaviour = undefined;
    },
  })),
];

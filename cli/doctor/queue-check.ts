import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { counted } from "@/cli/system/print";
import { SECOND } from "@/lib/base/clock";
import { examineRedis } from "@/lib/base/queue/examine-redis";
import { Queues, type QueueAddress } from "@/lib/base/queue/queues";
import { wakeUpOptions } from "@/lib/base/queue/wakeups";
import { failed, failedWith, NEEDS_DATABASE, ok, reasonOf, warning, type Finding } from "./finding";

const PATIENCE_MS = 15 * SECOND;
/** The worker then has to wait for its job, as an idle one does. */
const DELAY_MS = 100;

/**
 * Passes a wake-up to a worker, on a queue of its own that no running Postern looks at. The job asks for a second,
 * which BullMQ holds back until the first is recorded as done.
 */
async function passJob(address: QueueAddress): Promise<void> {
  let end: (error?: Error) => void = () => {};
  const ended = new Promise<void>(
    (resolve, reject) => (end = (error) => (error ? reject(error) : resolve())),
  );
  // A worker throws nothing. It logs, and tries again.
  const log = pino({ level: "warn" }, { write: (line) => end(new Error(JSON.parse(line).err?.message)) });
  const queues = new Queues(address, log);
  const name = `probe-${randomUUID()}` as const;
  const add = (jobName: string): Promise<void> =>
    queues.add(name, jobName, {}, { ...wakeUpOptions(name, 1), delay: DELAY_MS });
  const worker = queues.work(name, 1, async (_, jobName) => (jobName === "first" ? add("second") : end()));
  add("first").catch(end);
  void sleep(PATIENCE_MS, new Error(`none came out in ${PATIENCE_MS / SECOND} s`), { ref: false }).then(end);
  try {
    await ended;
  } finally {
    await worker.stop();
    await queues.remove(name);
    await queues.close();
  }
}

const REMEDIES = {
  postgres:
    'Let the user in DATABASE_URL use and change everything in the schema bullmq, which "postern migrate" creates.',
  redis:
    "Check that Redis has free memory and disk, and that the user in REDIS_URL may run scripts and every command on the keys bull:* and {bull}:*.",
};

/** `database` is undefined when that cannot be used. Redis is examined even so. */
export async function checkQueue(
  redisUrl: string | undefined,
  database: { url: string; workers: number } | undefined,
): Promise<Finding> {
  let redis;
  try {
    redis = redisUrl === undefined ? undefined : await examineRedis(redisUrl);
  } catch (error) {
    return failedWith(error, "Check REDIS_URL and that the server is running.");
  }
  if (!database) return NEEDS_DATABASE;
  const queue = `the queue on ${redis?.isCluster ? "a Redis cluster" : redis ? "Redis" : "PostgreSQL"}`;
  try {
    await passJob({ databaseUrl: database.url, redisUrl });
  } catch (error) {
    return failed(
      `A job did not pass through ${queue} (${reasonOf(error)}), so nothing is delivered.`,
      REMEDIES[redis ? "redis" : "postgres"],
    );
  }
  if (redis?.warning) return warning(redis.warning.message, redis.warning.remedy);
  if (database.workers === 0) {
    return warning(
      `A job passed through ${queue}, but no worker is running, so nothing is delivered.`,
      'Run "postern start", or "postern start --role worker".',
    );
  }
  return ok(`A job passed through ${queue}, which has ${counted(database.workers, "worker")}.`);
}

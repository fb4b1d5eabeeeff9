import { setTimeout as sleep } from "node:timers/promises";
import { Queue, Worker, type IQueueBackend, type Job, type JobsOptions } from "bullmq";
import { SECOND } from "@/lib/base/clock";
import type { Config } from "@/lib/base/config/config";
import type { Logger } from "@/lib/base/config/logger";
import { PostgresBackend, RedisBackend, type Backend, type Link } from "./backends";

export interface EndpointKey {
  workspaceId: string;
  endpointId: string;
}

/** Jobs hold ids only, so that nothing in the queue is content and all of it can be rebuilt. */
export interface JobData {
  endpoints: { endpointId: string };
  timers: EndpointKey;
  chores: Record<string, never>;
  /** `postern doctor` makes one of these, and removes it. */
  [probe: `probe-${string}`]: Record<string, never>;
}

export type QueueName = keyof JobData;
export type QueueAddress = Pick<Config, "databaseUrl" | "redisUrl">;
type AnyQueue = Queue<unknown, unknown, string, unknown, unknown, string, IQueueBackend, unknown>;

export interface RunningWorker {
  stop(): Promise<void>;
}

const LASTING_QUEUES = ["endpoints", "timers", "chores"] as const;
const FORGET_WHEN_DONE = { removeOnComplete: true, removeOnFail: true };
const WORKER_TIMING = {
  // A killed worker's job blocks its endpoint until it is found stalled.
  lockDuration: 5 * SECOND,
  stalledInterval: 2 * SECOND,
  maxStalledCount: 1000,
  runRetryDelay: SECOND,
};
const CLOSE_PATIENCE_MS = 3 * SECOND;

/** BullMQ on Redis or on PostgreSQL, behind one face. */
export class Queues {
  private readonly queues = new Map<QueueName, Promise<AnyQueue>>();
  private readonly backend: Backend;
  private readonly foundPaused = new Set<QueueName>();

  constructor(
    { databaseUrl, redisUrl }: QueueAddress,
    private readonly log: Logger,
  ) {
    this.backend = redisUrl ? new RedisBackend(redisUrl, log) : new PostgresBackend(databaseUrl, log);
  }

  async add<Name extends QueueName>(
    name: Name,
    jobName: string,
    data: JobData[Name],
    options: JobsOptions,
  ): Promise<void> {
    await this.use(name, (queue) => queue.add(jobName, data, { ...FORGET_WHEN_DONE, ...options }));
  }

  /** Forgets every job and schedule. The workers' sweep makes again what is needed. */
  async wipe(): Promise<void> {
    for (const name of LASTING_QUEUES) await this.use(name, (queue) => queue.obliterate({ force: true }));
  }

  /**
   * Undoes what would stop a queue for good: a time from a clock that ran ahead, or a wipe that was cut off. A wipe
   * pauses the queue for a moment, so one is resumed only if the last call found it paused too.
   */
  async repair(): Promise<void> {
    await this.backend.forgetFutureChecks?.();
    for (const name of LASTING_QUEUES)
      await this.use(name, async (queue) => {
        const wasPaused = this.foundPaused.delete(name);
        if (!(await queue.isPaused())) return;
        if (wasPaused) await queue.resume();
        else this.foundPaused.add(name);
      });
  }

  /** Registers a chore's scheduler unless it is there. Registering it anew would put off its next run. */
  async ensureSchedule(chore: string, everyMs: number): Promise<void> {
    await this.use("chores", async (queue) => {
      if ((await queue.getJobScheduler(chore))?.every === everyMs) return;
      await queue.upsertJobScheduler(chore, { every: everyMs }, { name: chore, opts: FORGET_WHEN_DONE });
    });
  }

  work<Name extends QueueName>(
    name: Name,
    concurrency: number,
    process: (data: JobData[Name], jobName: string) => Promise<void>,
  ): RunningWorker {
    const warn = (err: unknown): void => this.log.warn({ err, queue: name }, "The queue cannot be reached");
    let isStopped = false;
    let close = async (): Promise<void> => {};
    const start = ({ options, factory }: Link): void => {
      if (isStopped) return;
      const worker = new Worker(
        name,
        (job: Pick<Job<JobData[Name]>, "data" | "name">) => process(job.data, job.name),
        { ...options, ...WORKER_TIMING, concurrency },
        factory,
      );
      worker.on("error", warn);
      worker.on("failed", (job, err) => this.log.error({ err, queue: name, job: job?.name }, "A job failed"));
      close = () => worker.close();
    };
    const startOnceLinked = (): void => {
      if (isStopped) return;
      this.backend
        .link("worker")
        .then(start)
        .catch((err: unknown) => {
          warn(err);
          setTimeout(startOnceLinked, WORKER_TIMING.runRetryDelay).unref();
        });
    };
    startOnceLinked();
    return {
      stop() {
        isStopped = true;
        return withinPatience(close());
      },
    };
  }

  /** Removes a queue with all that is in it, if it can be reached. */
  remove(name: QueueName): Promise<void> {
    return withinPatience(this.use(name, (queue) => queue.obliterate({ force: true })));
  }

  async close(): Promise<void> {
    await withinPatience(Promise.all([...this.queues.values()].map(async (queue) => (await queue).close())));
    await withinPatience(this.backend.close());
  }

  private async use(name: QueueName, action: (queue: AnyQueue) => Promise<unknown>): Promise<void> {
    const opening =
      this.queues.get(name) ??
      this.open(name).catch((error: unknown) => {
        // A queue remembers a failed first connection for good.
        this.queues.delete(name);
        throw error;
      });
    this.queues.set(name, opening);
    await action(await opening);
  }

  private async open(name: QueueName): Promise<AnyQueue> {
    const { options, factory } = await this.backend.link("producer");
    const queue: AnyQueue = new Queue(name, { ...options, streams: { events: { maxLen: 100 } } }, factory);
    queue.on("error", (err) => this.log.debug({ err, queue: name }, "The queue cannot be reached"));
    try {
      await queue.waitUntilReady();
      return queue;
    } catch (error) {
      void withinPatience(queue.close());
      throw error;
    }
  }
}

/** Closing waits for a queue that may be down. Nothing in it is worth holding up a stop for. */
async function withinPatience(closing: Promise<unknown>): Promise<void> {
  await Promise.race([closing.catch(() => undefined), sleep(CLOSE_PATIENCE_MS, undefined, { ref: false })]);
}

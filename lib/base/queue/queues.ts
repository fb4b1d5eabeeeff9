import { setTimeout as sleep } from "node:timers/promises";
import {
  createPostgresBackend,
  createRedisBackend,
  Queue,
  Worker,
  type BackendFactory,
  type IQueueBackend,
  type Job,
  type JobsOptions,
} from "bullmq";
import { Redis } from "ioredis";
import { SECOND } from "@/lib/base/clock";
import type { Config } from "@/lib/base/config/config";
import type { Logger } from "@/lib/base/config/logger";

export interface EndpointKey {
  workspaceId: string;
  endpointId: string;
}

/** Jobs hold ids only, so that nothing in the queue is content and all of it can be rebuilt. */
export interface JobData {
  endpoints: { endpointId: string };
  timers: EndpointKey;
  chores: Record<string, never>;
}

export type QueueName = keyof JobData;

export interface RunningWorker {
  stop(): Promise<void>;
}

const FORGET_WHEN_DONE = { removeOnComplete: true, removeOnFail: true };
const CLOSE_PATIENCE_MS = 3 * SECOND;

/** BullMQ on Redis or on PostgreSQL, behind one face. */
export class Queues {
  private readonly queues = new Map<
    QueueName,
    Queue<unknown, unknown, string, unknown, unknown, string, IQueueBackend, unknown>
  >();
  private readonly redisClients: Redis[] = [];

  constructor(
    private readonly config: Config,
    private readonly log: Logger,
  ) {}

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
    for (const name of ["endpoints", "timers", "chores"] as const)
      await this.use(name, (queue) => queue.obliterate({ force: true }));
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
    const { connection, backend } = this.backend("worker");
    const worker = new Worker(
      name,
      (job: Pick<Job<JobData[Name]>, "data" | "name">) => process(job.data, job.name),
      {
        connection,
        concurrency,
        // A killed worker's job blocks its endpoint until it is found stalled.
        lockDuration: 5 * SECOND,
        stalledInterval: 2 * SECOND,
        maxStalledCount: 1000,
        runRetryDelay: SECOND,
      },
      backend,
    );
    worker.on("error", (err) => this.log.warn({ err, queue: name }, "The queue cannot be reached"));
    worker.on("failed", (job, err) => this.log.error({ err, queue: name, job: job?.name }, "A job failed"));
    return { stop: () => withinPatience(worker.close()) };
  }

  async close(): Promise<void> {
    await withinPatience(Promise.all([...this.queues.values()].map((queue) => queue.close())));
    for (const client of this.redisClients) client.disconnect();
  }

  private async use(
    name: QueueName,
    action: (queue: ReturnType<Queues["open"]>) => Promise<unknown>,
  ): Promise<void> {
    const queue = this.queues.get(name) ?? this.open(name);
    this.queues.set(name, queue);
    try {
      await queue.waitUntilReady();
    } catch (error) {
      // A queue remembers a failed first connection for good.
      if (this.queues.get(name) === queue) this.queues.delete(name);
      void withinPatience(queue.close());
      throw error;
    }
    await action(queue);
  }

  private open(
    name: QueueName,
  ): Queue<unknown, unknown, string, unknown, unknown, string, IQueueBackend, unknown> {
    const { connection, backend } = this.backend("producer");
    const queue = new Queue<unknown, unknown, string, unknown, unknown, string, IQueueBackend, unknown>(
      name,
      { connection, streams: { events: { maxLen: 100 } } },
      backend,
    );
    queue.on("error", (err) => this.log.debug({ err, queue: name }, "The queue cannot be reached"));
    return queue;
  }

  private backend(use: "producer" | "worker"): {
    connection: unknown;
    backend: BackendFactory<IQueueBackend, unknown>;
  } {
    const { redisUrl, databaseUrl } = this.config;
    if (redisUrl === undefined) {
      return {
        // A job lost in a crash is found again by the sweep, so the queue need not wait for the disk.
        connection: {
          connectionString: databaseUrl,
          max: 2,
          options: "-c synchronous_commit=off -c jit=off",
        },
        backend: createPostgresBackend as BackendFactory<IQueueBackend, unknown>,
      };
    }
    const client = new Redis(redisUrl, {
      maxRetriesPerRequest: use === "worker" ? null : 1,
      retryStrategy: (tries) => Math.min(tries * 100, SECOND),
    });
    this.redisClients.push(client);
    return { connection: client, backend: createRedisBackend as BackendFactory<IQueueBackend, unknown> };
  }
}

/** Closing waits for a queue that may be down. Nothing in it is worth holding up a stop for. */
async function withinPatience(closing: Promise<unknown>): Promise<void> {
  await Promise.race([closing.catch(() => undefined), sleep(CLOSE_PATIENCE_MS, undefined, { ref: false })]);
}

import { once } from "node:events";
import {
  createPostgresBackend,
  createRedisBackend,
  DEFAULT_SCHEMA,
  type BackendFactory,
  type IQueueBackend,
} from "bullmq";
import type { Cluster, Redis } from "ioredis";
import type pg from "pg";
import { MINUTE } from "@/lib/base/clock";
import type { Logger } from "@/lib/base/config/logger";
import { openPool } from "@/lib/base/db/session";
import { findRedis, openRedis, type RedisServer } from "./redis";

type Use = "producer" | "worker";

/** What BullMQ needs to make a queue or a worker. */
export interface Link {
  options: { connection: unknown; prefix?: string };
  factory: BackendFactory<IQueueBackend, unknown>;
}

/** Where the queue is kept. It owns the connections, which all of a process's queues share. */
export interface Backend {
  /** Fails while the server cannot be reached, and may then be called again. */
  link(use: Use): Promise<Link>;
  /** BullMQ notes when it last looked for stalled jobs, and does not look again before then. */
  forgetFutureChecks?(): Promise<void>;
  close(): Promise<void>;
}

/** Each of a process's three workers holds one connection, to listen on. */
const POOL_SIZES = { producer: { min: 1, max: 4 }, worker: { min: 4, max: 9 } };

export class PostgresBackend implements Backend {
  private readonly pools: Record<Use, pg.Pool>;

  constructor(databaseUrl: string, log: Logger) {
    const poolFor = (use: Use): pg.Pool =>
      openPool(log, {
        connectionString: databaseUrl,
        ...POOL_SIZES[use],
        // Many jobs wait for few connections, and none should fail for that.
        connectionTimeoutMillis: 0,
        // A job lost in a crash is found again by the sweep, so the queue need not wait for the disk.
        settings: { search_path: DEFAULT_SCHEMA, synchronous_commit: "off" },
      });
    this.pools = { producer: poolFor("producer"), worker: poolFor("worker") };
  }

  async link(use: Use): Promise<Link> {
    const connection = this.pools[use];
    await connection.query("SELECT");
    return { options: { connection }, factory: createPostgresBackend as Link["factory"] };
  }

  async forgetFutureChecks(): Promise<void> {
    await this.pools.producer.query(
      "DELETE FROM meta WHERE CASE WHEN field = 'stalled-check' THEN value::bigint > $1 END",
      // The clock that BullMQ goes by.
      [Date.now() + MINUTE],
    );
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.pools).map((pool) => pool.end()));
  }
}

/** In a cluster, a script may only touch keys of one slot, and the braces put them all in one. */
const CLUSTER_PREFIX = "{bull}";

export class RedisBackend implements Backend {
  private server: Promise<RedisServer> | undefined;
  private readonly clients: Partial<Record<Use, Redis | Cluster>> = {};
  private isClosed = false;

  constructor(
    private readonly redisUrl: string,
    private readonly log: Logger,
  ) {}

  async link(use: Use): Promise<Link> {
    const server = await (this.server ??= findRedis(this.redisUrl).catch((error: unknown) => {
      this.server = undefined;
      throw error;
    }));
    if (this.isClosed) throw new Error("The queue is closed.");
    const connection = (this.clients[use] ??= this.open(server, use));
    // A client that has just been made refuses commands until it knows a cluster's slots.
    if (connection.status !== "ready") await once(connection, "ready");
    const prefix = server.cluster && CLUSTER_PREFIX;
    return { options: { connection, prefix }, factory: createRedisBackend as Link["factory"] };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const client of Object.values(this.clients)) client.disconnect();
  }

  private open(server: RedisServer, use: Use): Redis | Cluster {
    const client = openRedis(server, use === "worker");
    const note = (err: unknown): void => this.log.debug({ err }, "Redis cannot be reached");
    client.setMaxListeners(0).on("error", note).connect().catch(note);
    return client;
  }
}

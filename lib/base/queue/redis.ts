import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { Cluster, Redis, type RedisOptions } from "ioredis";
import { SECOND } from "@/lib/base/clock";
import { certificateAdvice } from "@/lib/base/config/certificate-advice";
import { StartupError } from "@/lib/base/errors";

const PATIENCE_MS = 10 * SECOND;

export interface RedisNode {
  host: string;
  port: number;
}

/** What REDIS_URL says, and what its server says of itself. */
export interface RedisServer {
  options: RedisOptions;
  /** The fields of its `INFO`. */
  info: Record<string, string | undefined>;
  /** Undefined for a server that stands alone. */
  cluster?: { primaries: RedisNode[]; replicas: RedisNode[] };
}

function readUrl(url: string): RedisOptions {
  const { options } = new Redis(url, { lazyConnect: true });
  const { protocol, searchParams } = new URL(url);
  if (protocol !== "rediss:") return options;
  const caFile = searchParams.get("sslrootcert");
  // Node sends a name only when it is given one, and hosts that share an address pick the server by it.
  const servername = isIP(options.host ?? "") ? undefined : options.host;
  return { ...options, tls: { servername, ca: caFile ? readFileSync(caFile) : undefined } };
}

export function readInfo(text: string): RedisServer["info"] {
  return Object.fromEntries(text.split("\r\n").map((line) => line.split(":")));
}

/** Asks over a connection of its own, which is tried once. A failure is thrown with its first cause. */
export async function askRedis<Answer>(
  options: RedisOptions,
  ask: (redis: Redis) => Promise<Answer>,
): Promise<Answer> {
  const patience = { connectTimeout: PATIENCE_MS, commandTimeout: PATIENCE_MS };
  const redis = new Redis({ ...options, ...patience, retryStrategy: null });
  let cause: Error | undefined;
  redis.on("error", (error) => (cause ??= error));
  try {
    await redis.connect();
    return await ask(redis);
  } catch (error) {
    throw cause ?? error;
  } finally {
    redis.disconnect();
  }
}

export function cannotConnect(address: string, error: unknown, otherAdvice: string): StartupError {
  const { message, code } = error as NodeJS.ErrnoException;
  const advice = certificateAdvice(error, "REDIS_URL") ?? otherAdvice;
  return new StartupError(`Cannot connect to Redis at ${address} (${message || code}): ${advice}.`);
}

async function nodesOfCluster(redis: Redis): Promise<RedisServer["cluster"]> {
  const primaries = new Map<string, RedisNode>();
  const replicas = new Map<string, RedisNode>();
  for (const [, , ...nodes] of await redis.cluster("SLOTS")) {
    for (const [rank, [announced, port]] of nodes.entries()) {
      // A node that has met no other does not know its own address.
      const host = announced || String(redis.options.host);
      (rank === 0 ? primaries : replicas).set(`${host}:${port}`, { host, port });
    }
  }
  return { primaries: [...primaries.values()], replicas: [...replicas.values()] };
}

export async function findRedis(url: string): Promise<RedisServer> {
  try {
    const options = readUrl(url);
    return await askRedis(options, async (redis) => {
      const info = readInfo(await redis.info());
      return {
        options,
        info,
        cluster: info.cluster_enabled === "1" ? await nodesOfCluster(redis) : undefined,
      };
    });
  } catch (error) {
    const advice =
      "check REDIS_URL, which starts with rediss:// only for TLS, and that the server is running";
    throw cannotConnect(new URL(url).host, error, advice);
  }
}

/** A client that connects again for as long as it takes. Only a patient one's commands wait for that. */
export function openRedis({ options, cluster }: RedisServer, isPatient: boolean): Redis | Cluster {
  const retryStrategy = (tries: number): number => Math.min(tries * 100, SECOND);
  if (!cluster) return new Redis({ ...options, retryStrategy, maxRetriesPerRequest: isPatient ? null : 1 });
  const { host, port, username, password, tls, family } = options;
  // Any node can tell where the others are, so the one in the URL may be the one that fails.
  return new Cluster([{ host, port }, ...cluster.primaries, ...cluster.replicas], {
    lazyConnect: true,
    clusterRetryStrategy: retryStrategy,
    enableOfflineQueue: isPatient,
    // With the check, a `connect` during a failover never settles, and BullMQ's worker waits for it for good.
    enableReadyCheck: false,
    // The default of a second is too short for a TLS handshake on busy cores.
    slotsRefreshTimeout: 5 * SECOND,
    // Names are left to each connection, which tries all of a name's addresses.
    dnsLookup: (name, found) => found(null, name),
    redisOptions: { username, password, tls, family, maxRetriesPerRequest: null },
  });
}

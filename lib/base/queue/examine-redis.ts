import { StartupError } from "@/lib/base/errors";
import { askRedis, cannotConnect, findRedis, readInfo, type RedisNode, type RedisServer } from "./redis";

export interface RedisFacts {
  isCluster: boolean;
  /** What is amiss without stopping the queue. */
  warning?: { message: string; remedy: string };
}

async function examinePrimary({ options }: RedisServer, node: RedisNode): Promise<RedisServer["info"]> {
  return askRedis({ ...options, ...node }, async (redis) =>
    readInfo(`${await redis.info()}\r\n${await redis.cluster("INFO")}`),
  ).catch((error: unknown) => {
    const advice =
      "start that node of the cluster, or set its cluster-announce-ip to an address that Postern can reach";
    throw cannotConnect(`${node.host}:${node.port}`, error, advice);
  });
}

/** The `INFO` of each server that takes writes. */
async function examinePrimaries(server: RedisServer): Promise<RedisServer["info"][]> {
  const { options, info, cluster } = server;
  if (!cluster) {
    if (info.slave_read_only !== "1") return [info];
    throw new StartupError("REDIS_URL points to a read-only replica: point it to the primary.");
  }
  if (options.db) {
    throw new StartupError(
      `A Redis cluster has no database ${options.db}: remove /${options.db} from REDIS_URL.`,
    );
  }
  const infos = await Promise.all(cluster.primaries.map((node) => examinePrimary(server, node)));
  if (infos.length > 0 && infos.every(({ cluster_state }) => cluster_state === "ok")) return infos;
  throw new StartupError(
    'The Redis cluster in REDIS_URL is down: give every slot a running node, and see "redis-cli --cluster check".',
  );
}

/** Changes nothing. It throws what would keep the queue from working. */
export async function examineRedis(url: string): Promise<RedisFacts> {
  const server = await findRedis(url);
  const policy = (await examinePrimaries(server))
    .map((info) => info.maxmemory_policy)
    .find((name) => name !== undefined && name !== "noeviction");
  const isCluster = server.cluster !== undefined;
  if (!policy) return { isCluster };
  const message = `Redis has the maxmemory-policy ${policy}, so when it is full it drops parts of the queue.`;
  return { isCluster, warning: { message, remedy: "Set its maxmemory-policy to noeviction." } };
}

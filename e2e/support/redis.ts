import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import type { Certificates } from "./certificates";
import { temporaryFolder } from "./command";
import { freePort } from "./free-port";
import { startServerProgram } from "./server-program";

export interface TestRedis {
  url: string;
  stop(): Promise<void>;
}

export interface RedisSetup {
  /** Lines of redis.conf. */
  config?: Record<string, string | number>;
  /** It then speaks only TLS, as localhost. */
  tls?: Certificates;
}

function tlsConfig(port: number, { ca, cert, key }: Certificates) {
  const files = { "tls-ca-cert-file": ca, "tls-cert-file": cert, "tls-key-file": key };
  return {
    ...files,
    port: 0,
    "tls-port": port,
    "tls-auth-clients": "no",
    "tls-cluster": "yes",
    "tls-replication": "yes",
  };
}

/** A real Redis that keeps nothing on disk. Give the `port` of a stopped one to bring it back, empty. */
export async function startRedis(port?: number, { config, tls }: RedisSetup = {}) {
  port ??= await freePort();
  const lines = {
    port,
    bind: "127.0.0.1",
    save: "",
    appendonly: "no",
    ...(tls && tlsConfig(port, tls)),
    ...config,
  };
  const args = Object.entries(lines).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const folder = temporaryFolder();
  const kill = await startServerProgram("redis-server", args, "Ready to accept connections", {
    cwd: folder.path,
  });
  const password = config?.requirepass as string | undefined;
  const login = password ? `:${password}@` : "";
  return {
    port,
    url: tls ? `rediss://${login}localhost:${port}` : `redis://${login}127.0.0.1:${port}`,
    /** Runs one command on a connection of its own. */
    async call(command: string, ...values: (string | number)[]): Promise<any> {
      const trust = tls && { ca: readFileSync(tls.ca), servername: "localhost" };
      const redis = new Redis({ host: "127.0.0.1", port, password, tls: trust });
      return redis.call(command, ...values).finally(() => redis.disconnect());
    },
    stop: () => kill().then(folder.remove),
  };
}

export type RedisNode = Awaited<ReturnType<typeof startRedis>>;

/** A node in cluster mode that has no slots and knows no other. */
export async function startClusterNode({ config, tls }: RedisSetup = {}) {
  const busPort = await freePort();
  const cluster = { "cluster-enabled": "yes", "cluster-port": busPort, "repl-diskless-sync-delay": 0 };
  return { ...(await startRedis(undefined, { tls, config: { ...cluster, ...config } })), busPort };
}

const SLOT_RANGES = [
  [0, 5460],
  [5461, 10922],
  [10923, 16383],
];

/** Three primaries, in the order of their slots, and a `spare` node that has none. */
export async function startRedisCluster(setup?: RedisSetup) {
  const nodes = await Promise.all([...SLOT_RANGES, []].map(() => startClusterNode(setup)));
  for (const [index, node] of nodes.entries()) {
    await node.call("CLUSTER", "SET-CONFIG-EPOCH", index + 1);
    if (SLOT_RANGES[index]) await node.call("CLUSTER", "ADDSLOTSRANGE", ...SLOT_RANGES[index]);
  }
  for (const [index, node] of nodes.entries()) {
    for (const { port, busPort } of nodes.slice(0, index))
      await node.call("CLUSTER", "MEET", "127.0.0.1", port, busPort);
  }
  for (const node of nodes) {
    while (!(await node.call("CLUSTER", "INFO")).includes("cluster_state:ok")) await sleep(50);
  }
  return {
    url: nodes[0].url,
    primaries: nodes.slice(0, -1),
    spare: nodes.at(-1)!,
    stop: async () => void (await Promise.all(nodes.map((node) => node.stop()))),
  };
}

import { expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "@/e2e/support/free-port";
import { startClusterNode, startRedis } from "@/e2e/support/redis";
import { createLogger } from "@/lib/base/config/logger";
import { Queues } from "./queues";
import { findRedis, openRedis } from "./redis";

test("connecting to a cluster that is down comes to an end, and its commands say what is wrong", async () => {
  const node = await startClusterNode({ config: { "cluster-announce-ip": "127.0.0.1" } });
  onTestFinished(node.stop);
  await node.call("CLUSTER", "ADDSLOTS", 0);
  const client = openRedis(await findRedis(node.url), true);
  onTestFinished(() => client.disconnect());
  await client.connect();
  await expect(client.get("key")).rejects.toThrow("CLUSTERDOWN");
});

test("a process that starts while Redis is away says so, and works once it is back", async () => {
  const port = await freePort();
  const log = createLogger("silent");
  const warn = vi.spyOn(log, "warn");
  const queues = new Queues({ databaseUrl: "unused", redisUrl: `redis://127.0.0.1:${port}` }, log);
  const run = vi.fn(async () => {});
  const worker = queues.work("endpoints", 1, run);
  const add = () => queues.add("endpoints", "drain", { endpointId: "one" }, {});
  await expect(add()).rejects.toThrow("Cannot connect to Redis");
  await expect.poll(() => warn).toHaveBeenCalled();

  const redis = await startRedis(port);
  onTestFinished(() =>
    worker
      .stop()
      .then(() => queues.close())
      .then(redis.stop),
  );
  await add();
  await expect.poll(() => run).toHaveBeenCalledWith({ endpointId: "one" }, "drain");
});

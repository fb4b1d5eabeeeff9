import { once } from "node:events";
import { connect, createServer, type AddressInfo } from "node:net";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { makeCertificates } from "@/e2e/support/certificates";
import { temporaryFolder } from "@/e2e/support/command";
import { administer, createTestDatabase } from "@/e2e/support/database";
import { startClusterNode, startRedis, type RedisSetup } from "@/e2e/support/redis";
import { createLogger } from "@/lib/base/config/logger";
import { Queues } from "@/lib/base/queue/queues";
import { checkQueue } from "./queue-check";

const database = await createTestDatabase();
afterAll(database.drop);
const check = (redisUrl?: string, url = database.url) => checkQueue(redisUrl, { url, workers: 1 });
const fault = (remedy: string) => ({ status: "failed", remedy: expect.stringContaining(remedy) });

async function redisWith(setup?: RedisSetup) {
  const redis = await startRedis(undefined, setup);
  onTestFinished(redis.stop);
  return redis;
}

async function addWaitingJob(redisUrl?: string) {
  const queues = new Queues({ databaseUrl: database.url, redisUrl }, createLogger("silent"));
  await queues.add("endpoints", "drain", { endpointId: "waiting" }, {});
  await queues.close();
}

test("on PostgreSQL, the job leaves no trace and takes none of Postern's", async () => {
  await addWaitingJob();
  const everything = `SELECT relname,
      CASE relkind WHEN 'r' THEN query_to_xml('TABLE bullmq.' || relname, false, false, '')::text END AS content
    FROM pg_class WHERE relnamespace = 'bullmq'::regnamespace ORDER BY 1`;
  const before = await administer(everything, database.url);
  expect(await check()).toMatchObject({ status: "ok", message: expect.stringContaining("A job passed") });
  expect(await administer(everything, database.url)).toEqual(before);
});

test("a user who may not use the queue's tables", async () => {
  const role = `${new URL(database.url).pathname.slice(1)}_guest`;
  await administer(`CREATE ROLE ${role}`);
  expect(await check(undefined, `${database.url}&options=--role%3D${role}`)).toMatchObject({
    ...fault("schema bullmq"),
    message: expect.stringContaining("permission denied"),
  });
});

test("a single Redis keeps its keys' names, and the job leaves no trace", async () => {
  const redis = await redisWith();
  await addWaitingJob(redis.url);
  const keys = async () => (await redis.call("KEYS", "*")).sort();
  const before = await keys();
  expect(before).toContain("bull:endpoints:wait");
  expect(await check(redis.url)).toMatchObject({ status: "ok" });
  expect(await keys()).toEqual(before);
});

test.each([
  [
    "evicts keys",
    ["CONFIG", "SET", "maxmemory-policy", "allkeys-lru"],
    { ...fault("noeviction"), status: "warning" },
  ],
  ["is full", ["CONFIG", "SET", "maxmemory", "1"], fault("free memory")],
  ["forbids scripts", ["ACL", "SETUSER", "default", "-@scripting"], fault("run scripts")],
])("a Redis that %s", async (_, [command, ...values], finding) => {
  const redis = await redisWith();
  await redis.call(command, ...values);
  expect(await check(redis.url)).toMatchObject(finding);
});

test("a read-only replica", async () => {
  const replica = await redisWith();
  await replica.call("REPLICAOF", "127.0.0.1", (await redisWith()).port);
  expect(await check(replica.url)).toMatchObject(fault("primary"));
});

test("a cluster with no slots, or with a database's number", async () => {
  const node = await startClusterNode();
  onTestFinished(node.stop);
  expect(await check(node.url)).toMatchObject(fault("every slot"));
  expect(await check(`${node.url}/2`)).toMatchObject(fault("Remove /2"));
});

test("TLS: the advice for a private CA works, and every connection names the host", async () => {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  const tls = makeCertificates(folder.path);
  const redis = await redisWith({ tls });
  const trusted = `?sslrootcert=${tls.ca}`;
  expect(await check(redis.url)).toMatchObject(fault("sslrootcert=/path/to/ca.pem to REDIS_URL"));
  expect(await check(`${redis.url}${trusted}.old`)).toMatchObject(fault("file in REDIS_URL"));
  expect(await check(`rediss://127.0.0.1:${redis.port}${trusted}`)).toMatchObject(fault("certificate names"));
  expect(await check(`redis://127.0.0.1:${redis.port}`)).toMatchObject(fault("rediss://"));

  // Redis does not show the name that it was sent, but a TLS greeting has it in the clear.
  const greetings: Buffer[] = [];
  const tap = createServer((client) => {
    const server = connect(redis.port, "127.0.0.1");
    client.once("data", (greeting) => greetings.push(greeting));
    client.on("error", () => server.destroy()).pipe(server);
    server.on("error", () => client.destroy()).pipe(client);
  });
  await once(tap.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void tap.close());
  const { port } = tap.address() as AddressInfo;
  expect(await check(`rediss://localhost:${port}${trusted}`)).toMatchObject({ status: "ok" });
  expect(new Set(greetings.map((greeting) => greeting.includes("localhost")))).toEqual(new Set([true]));
});

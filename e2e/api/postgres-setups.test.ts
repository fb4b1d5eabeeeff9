import { afterAll, expect, onTestFinished, test } from "vitest";
import { checkQueue } from "@/cli/doctor/queue-check";
import { posternResult } from "@/e2e/support/command";
import { administer } from "@/e2e/support/database";
import { startDeliveringProduct } from "@/e2e/support/delivering-product";
import { freePort } from "@/e2e/support/free-port";
import { startNetworkPostgres } from "@/e2e/support/network-postgres";
import { startPgBouncer } from "@/e2e/support/pgbouncer";
import { createLogger } from "@/lib/base/config/logger";
import { examineDatabase } from "@/lib/base/db/examine";
import { migrateDatabase } from "@/lib/base/db/migrate";
import { openPool } from "@/lib/base/db/session";

const postgres = await startNetworkPostgres();
afterAll(postgres.stop);

async function pgBouncerWith(config?: Record<string, string | number>) {
  const pgBouncer = await startPgBouncer(postgres.port, config);
  onTestFinished(pgBouncer.stop);
  return pgBouncer;
}

test("Postern delivers through a PgBouncer with its defaults, from the schema that options= names", async () => {
  const { name, url } = await postgres.addDatabase();
  await administer('CREATE SCHEMA "Gateway"', url);
  const databaseUrl = `${(await pgBouncerWith()).urlOf(name)}?options=-c%20search_path%3D%22Gateway%22`;
  const product = await startDeliveringProduct({ databaseUrl });
  await product.passMessages(20);
  expect(await product.askDoctor("queue")).toMatchObject({ status: "ok" });
  const schemas = "SELECT DISTINCT schemaname AS name FROM pg_stat_user_tables ORDER BY 1";
  expect(await administer(schemas, url)).toEqual([{ name: "Gateway" }, { name: "bullmq" }]);
});

test("a pool that has filled a pooler gives places back, whether it is busy or idle", async () => {
  const connectionString = (await pgBouncerWith({ default_pool_size: 3 })).urlOf("postgres");
  const config = { connectionString, max: 3, idleTimeoutMillis: 0, connectionTimeoutMillis: 0 };
  const pools = [1, 2, 3].map(() => openPool(createLogger("silent"), config));
  onTestFinished(async () => void (await Promise.all(pools.map((pool) => pool.end()))));
  const [greedy, second, third] = pools;
  const clients = await Promise.all([1, 2, 3].map(() => greedy.connect()));
  clients.forEach((client) => client.release());

  let isBusy = true;
  const load = clients.map(async () => {
    while (isBusy) await greedy.query("SELECT pg_sleep(0.01)");
  });
  expect((await second.query("SELECT")).rowCount).toBe(1);
  isBusy = false;
  await Promise.all(load);
  expect((await third.query("SELECT")).rowCount).toBe(1);
});

test.each([
  { pool_mode: "transaction" },
  { pool_mode: "transaction", server_round_robin: 1, min_pool_size: 2 },
  { pool_mode: "statement" },
])("a PgBouncer with %j is refused, and no setting is left in its sessions", async (config) => {
  const url = (await pgBouncerWith(config)).urlOf("postgres");
  await expect(examineDatabase(url)).rejects.toThrow("set its pool_mode to session");
  expect(await administer("SHOW jit", url)).toEqual([{ jit: "on" }]);
});

test("a start and doctor both say what to change in transaction mode", async () => {
  const { name } = await postgres.addDatabase();
  const DATABASE_URL = (await pgBouncerWith({ pool_mode: "transaction" })).urlOf(name);
  const env = { DATABASE_URL, POSTERN_SECRET_KEY: "k".repeat(32), PORT: String(await freePort()) };
  const [start, doctor] = await Promise.all([
    posternResult(["start", "--role", "worker"], { env }),
    posternResult(["doctor"], { env }),
  ]);
  expect(start).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/^.*pool_mode to session.*\n$/) });
  expect(doctor).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("Set its pool_mode to session"),
  });
});

test("TLS: the advice for a private CA works", async () => {
  const { url } = await postgres.addDatabase();
  const trusted = `${url}?sslmode=require&sslrootcert=${postgres.caFile}`;
  await expect(examineDatabase(`${url}?sslmode=require`)).rejects.toThrow(
    "sslrootcert=/path/to/ca.pem to DATABASE_URL",
  );
  await expect(examineDatabase(`${trusted}.old`)).rejects.toThrow("file in DATABASE_URL");
  const byAddress = trusted.replace("localhost", "127.0.0.1");
  await expect(examineDatabase(byAddress)).rejects.toThrow("that the certificate names");
  await migrateDatabase(`${byAddress}&uselibpqcompat=true`);
  expect(await checkQueue(undefined, { url: trusted, workers: 1 })).toMatchObject({ status: "ok" });
});

import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { postern, posternResult } from "@/e2e/support/command";
import { administer, createTestDatabase } from "@/e2e/support/database";
import { freePort } from "@/e2e/support/free-port";
import { startProduct, type Product } from "@/e2e/support/product";
import { startSmtpServer } from "@/e2e/support/smtp";
import { bundledMigrations } from "@/lib/base/db/migrations";

const OTHER_KEY = "another-secret-key-0123456789-0123456789";

let product: Product;
beforeAll(async () => {
  product = await startProduct();
});
afterAll(() => product.stop());

async function doctor(env: object) {
  const { exitCode, json } = await posternResult(["doctor", "--json"], { env: { ...product.env, ...env } });
  return { exitCode, ...Object.fromEntries(json.checks.map((check) => [check.name, check])) };
}

test("processes that start together on an empty database migrate it once", async () => {
  const { url, drop } = await createTestDatabase({ migrated: false });
  onTestFinished(drop);
  const env = { ...product.env, DATABASE_URL: url };
  const workers = [1, 2].map(() => postern(["start", "--role", "worker", "--json"], { env }));
  onTestFinished(async () => void (await Promise.all(workers.map((worker) => worker.stop()))));
  expect(await posternResult(["migrate", "--json"], { env })).toMatchObject({ exitCode: 0 });
  for (const worker of workers) {
    const [line] = await worker.waitForOutput(/^\{"status":"running".*/m);
    expect(JSON.parse(line)).toMatchObject({ roles: ["worker"], database: "external", setup_url: null });
  }
  const ledger = await administer("SELECT migration_name AS name FROM _prisma_migrations ORDER BY 1", url);
  expect(ledger.map(({ name }) => name)).toEqual(await bundledMigrations());
});

test("a database from a newer Postern stops the start", async () => {
  const { url, drop } = await createTestDatabase();
  onTestFinished(drop);
  await administer(
    "INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at) VALUES ('', '', '2999_later', now())",
    url,
  );
  const start = await posternResult(["start", "--role", "worker"], {
    env: { ...product.env, DATABASE_URL: url },
  });
  expect(start).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^.*newer version of Postern.*\n$/),
  });
});

test("a wrong secret key stops the start", async () => {
  const env = { ...product.env, POSTERN_SECRET_KEY: OTHER_KEY, PORT: String(await freePort()) };
  const { exitCode, stderr } = await posternResult(["start"], { env });
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/^The secret key is not the one .*POSTERN_SECRET_KEY.*\n$/);
  expect(stderr).not.toContain(OTHER_KEY);
});

test("a request's id is in its answer, its error and its log lines", async () => {
  const linesOf = ({ headers }: { headers: Headers }) =>
    product
      .stdout()
      .split("\n")
      .filter((line) => line.includes(`"request_id":"${headers.get("x-request-id")}"`));
  const refused = await product.api("POST", "/v1/sources", {});
  expect(refused.body.error.request_id).toBe(refused.headers.get("x-request-id"));
  const signIn = await fetch(`${product.url}/api/auth/callback/credentials`, {
    method: "POST",
    redirect: "manual",
  });
  await expect.poll(() => linesOf(refused)).toEqual([expect.stringContaining('"status":422')]);
  await expect.poll(() => linesOf(signIn)).toEqual([expect.stringContaining("A sign-in failed")]);
});

test("reset-password prints its link as JSON", async () => {
  const { json } = await posternResult(["reset-password", product.admin.email, "--json"], {
    env: product.env,
  });
  expect(json).toEqual({ email: product.admin.email, url: expect.stringContaining(product.url) });
});

test("doctor passes a Postern that works, and sends no mail", async () => {
  const smtp = await startSmtpServer();
  onTestFinished(() => smtp.stop());
  await expect.poll(() => administer("TABLE worker_heartbeats", product.databaseUrl)).toHaveLength(1);
  const ok = { status: "ok" };
  expect(await doctor({ SMTP_URL: smtp.url, POSTERN_MAIL_FROM: "postern@example.com" })).toMatchObject({
    exitCode: 0,
    // The tests' PostgreSQL runs without fsync.
    database: { status: "warning", remedy: expect.stringContaining("fsync") },
    queue: ok,
    mail: ok,
    clock: ok,
    key: ok,
    public_url: { status: "warning", message: expect.stringContaining("HTTPS") },
  });
  expect(smtp.mails).toEqual([]);
});

test("doctor names each fault with its remedy, and no password", async () => {
  const closed = `127.0.0.1:${await freePort()}`;
  const report = await doctor({
    REDIS_URL: `redis://me:hunter2@${closed}`,
    SMTP_URL: `smtp://me:hunter2@${closed}`,
    POSTERN_SECRET_KEY: OTHER_KEY,
    POSTERN_PUBLIC_URL: `https://${closed}`,
  });
  const fault = (setting: string) => ({ status: "failed", remedy: expect.stringContaining(setting) });
  expect(report).toMatchObject({
    exitCode: 1,
    queue: fault("REDIS_URL"),
    mail: fault("SMTP_URL"),
    key: fault("POSTERN_SECRET_KEY"),
    public_url: fault("POSTERN_PUBLIC_URL"),
  });
  expect(JSON.stringify(report)).not.toContain("hunter2");
  expect(await doctor({ DATABASE_URL: `postgresql://${closed}/db` })).toMatchObject({
    exitCode: 1,
    database: fault("DATABASE_URL"),
    key: { status: "skipped" },
  });
});

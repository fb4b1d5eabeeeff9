import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { postern, temporaryFolder } from "@/e2e/support/command";
import { administer } from "@/e2e/support/database";
import { freePort } from "@/e2e/support/free-port";
import { textMessage } from "@/e2e/support/meta-bodies";
import { type Product, startProduct } from "@/e2e/support/product";
import { startReceiver } from "@/e2e/support/receiver";

const isReady = (product: Product) =>
  fetch(`${product.url}/readyz`).then(
    ({ ok }) => ok,
    () => false,
  );

// One data folder lives through all of these, in order.
describe("a data folder with the private database", { timeout: 120_000 }, () => {
  const folder = temporaryFolder();
  const dataDir = join(folder.path, `a folder, with spaces and "quotes" ${"and a long name ".repeat(6)}é`);
  const pidFile = join(dataDir, "postgres/postmaster.pid");
  let product: Product;
  let receiver: Awaited<ReturnType<typeof startReceiver>>;
  let source: { id: string; secret: string };
  let sent = 0;

  /** Proves that the stored secrets open, that no event is lost, and that both roles work. */
  async function expectToDeliver() {
    await expect.poll(() => isReady(product)).toBe(true);
    const body = textMessage();
    // Like Meta, try again after a 503.
    await expect.poll(() => product.ingest(source, body)).toBe(200);
    sent++;
    await expect.poll(() => new Set(receiver.arrivals.map(({ json }) => json.wamid)).size).toBe(sent);
    await expect
      .poll(async () => (await product.api("GET", "/v1/webhook-deliveries?status=succeeded")).body.data)
      .toHaveLength(sent);
  }

  beforeAll(async () => {
    [product, receiver] = await Promise.all([startProduct({ dataDir }), startReceiver()]);
    source = await product.addSource();
    await product.api("POST", "/v1/webhooks", { url: receiver.url, event_types: ["message.inbound"] });
  });
  afterAll(async () => {
    await Promise.all([product?.stop(), receiver?.stop()]);
    folder.remove();
  });

  test("the first start prints the console's address and delivers", async () => {
    expect(product.output()).toContain(`Console   ${product.url}`);
    await expectToDeliver();
  });

  test("the key and the database are private, and commits are durable", async () => {
    const mode = (name: string) => statSync(join(dataDir, name)).mode & 0o777;
    expect([mode("."), mode("secret.key"), mode("postgres")]).toEqual([0o700, 0o600, 0o700]);
    const settings = "SELECT current_setting('listen_addresses') AS tcp, current_setting('fsync') AS fsync";
    expect(await administer(settings, product.databaseUrl)).toEqual([{ tcp: "", fsync: "on" }]);
  });

  test("the worker gives way to the web process", () => {
    expect(getPriority(product.pidOf("worker"))).toBeGreaterThan(getPriority(product.pidOf("web")));
  });

  test("the database's log quotes no data", async () => {
    await expect(administer("SELECT 'a private message'::int", product.databaseUrl)).rejects.toThrow();
    expect(readFileSync(join(dataDir, "postgres.log"), "utf8")).not.toContain("a private message");
  });

  test("a second instance is refused, and does the first no harm", async () => {
    const second = postern(["start"], { env: { ...product.env, PORT: String(await freePort()) } });
    expect(await second.exited).toBe(1);
    expect(second.output()).toMatch(
      new RegExp(`^Postern is already running .*process ${product.pid}.*\\.\\n$`),
    );
    await expectToDeliver();
  });

  test("a web process, a worker and a database that are killed come back", async () => {
    for (const child of ["web", "worker", "postgres"] as const) process.kill(product.pidOf(child), "SIGKILL");
    for (const name of ["web process", "worker process", "private database"]) {
      await product.waitForOutput(new RegExp(`The ${name} stopped`));
    }
    await expectToDeliver();
  });

  test("a killed supervisor's children leave, and the next start takes over its database", async () => {
    await product.stop("SIGKILL");
    expect(existsSync(pidFile)).toBe(true);
    product = await startProduct({ dataDir, env: { PORT: product.env.PORT } });
    await expectToDeliver();
  });

  test("a start recovers after everything was killed, though the old pid is another program's by now", async () => {
    const database = product.pidOf("postgres");
    process.kill(-product.pid, "SIGKILL");
    process.kill(database, "SIGKILL");
    await product.stop();
    writeFileSync(pidFile, readFileSync(pidFile, "utf8").replace(/^\d+/, String(process.pid)));
    product = await startProduct({ dataDir });
    await expectToDeliver();
  });

  test("Ctrl-C stops everything cleanly", async () => {
    process.kill(-product.pid, "SIGINT");
    expect(await product.exited).toBe(0);
    expect(product.stderr()).toBe("");
    expect(existsSync(pidFile)).toBe(false);
    await product.stop();
  });

  test("roles started apart share the database, and one outlives the other", async () => {
    const firstWorker = await startProduct({ dataDir, role: "worker" });
    onTestFinished(async () => void (await firstWorker.stop()));
    expect(await isReady(firstWorker)).toBe(false);
    product = await startProduct({ dataDir, role: "web" });
    expect(() => product.pidOf("worker")).toThrow();
    await expectToDeliver();

    expect(await firstWorker.stop()).toBe(0);
    const secondWorker = await startProduct({ dataDir, role: "worker" });
    onTestFinished(async () => void (await secondWorker.stop()));
    await expectToDeliver();
  });
});

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { posternResult, temporaryFolder } from "@/e2e/support/command";
import { administer, createTestDatabase } from "@/e2e/support/database";
import { statusUpdate, uniqueWamid } from "@/e2e/support/meta-bodies";
import { type Product, startProduct } from "@/e2e/support/product";
import { startReceiver } from "@/e2e/support/receiver";
import "@/e2e/support/tools";
import { verify } from "@/receiver";

const folder = temporaryFolder();
afterAll(folder.remove);
const path = (name: string) => join(folder.path, name);
const run = (env: Record<string, string>, ...args: string[]) =>
  posternResult(args, { env, cwd: folder.path });
const QUICK = { POSTERN_RETRY_SCHEDULE: "250ms", POSTERN_CIRCUIT_TICK: "250ms" };

async function start(dataDir: string) {
  const product = await startProduct({ dataDir, env: QUICK });
  onTestFinished(async () => void (await product.stop()));
  return product;
}

async function wholeLog(product: Product) {
  const events = [];
  for (;;) {
    const { body } = await product.api(
      "GET",
      `/v1/events?since=${events.length}&limit=200&include_raw=false`,
    );
    events.push(...body.data);
    if (body.next_cursor === null) return events;
  }
}

// Each test goes on from what the one before it left in the folder.
test("a backup under load restores into an empty data folder, and its deliveries carry on", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  receiver.onEvent = 503;
  const original = await start(path("original"));
  const source = await original.addSource();
  const endpoint = { url: receiver.url, event_types: ["message.status"] };
  const { secret } = (await original.api("POST", "/v1/webhooks", endpoint)).body;

  const acknowledged: string[] = [];
  let loading = true;
  const senders = Array.from({ length: 4 }, async () => {
    while (loading) {
      const wamid = uniqueWamid();
      expect(await original.ingest(source, statusUpdate({ id: wamid }))).toBe(200);
      acknowledged.push(wamid);
    }
  });
  await expect.poll(() => acknowledged.length).toBeGreaterThan(50);
  const beforeBackup = [...acknowledged];
  const backup = await run({ POSTERN_DATA_DIR: "original" }, "backup", "loaded.backup", "--json");
  loading = false;
  await Promise.all(senders);
  expect(backup).toMatchObject({ exitCode: 0, json: { format: 1, includes_secret_key: true } });
  expect(acknowledged.length).toBeGreaterThan(beforeBackup.length);
  expect(statSync(path("loaded.backup")).mode & 0o777).toBe(0o600);
  const originalLog = await wholeLog(original);
  await original.stop();

  expect(await run({ POSTERN_DATA_DIR: "copy" }, "restore", "loaded.backup")).toMatchObject({ exitCode: 0 });
  receiver.onEvent = 200;
  receiver.arrivals.length = 0;
  const copy = await start(path("copy"));
  const restored = (await wholeLog(copy)).slice(0, backup.json.events);
  expect(restored).toEqual(originalLog.slice(0, backup.json.events));
  const wamids = restored.filter(({ type }) => type === "message.status").map(({ wamid }) => wamid);
  expect(wamids).toEqual(expect.arrayContaining(beforeBackup));

  const next = uniqueWamid();
  expect(await copy.ingest(source, statusUpdate({ id: next }))).toBe(200);
  const log = await wholeLog(copy);
  expect(log.map(({ seq }) => seq)).toEqual(log.map((_, index) => index + 1));
  const delivered = () => new Set(receiver.arrivals.map(({ json }) => json.wamid));
  await expect.poll(() => delivered().size).toBe(wamids.length + 1);
  expect(delivered()).toEqual(new Set([...wamids, next]));
  for (const { text, headers } of receiver.arrivals) verify(text, headers, secret);

  const again = await run({ POSTERN_DATA_DIR: "copy" }, "restore", "loaded.backup");
  expect(again).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("not empty") });
  expect((await wholeLog(copy)).slice(0, log.length)).toEqual(log);
}, 120_000);

test("a backup without the key restores into DATABASE_URL, but only with that key", async () => {
  const key = readFileSync(path("original/secret.key"), "utf8").trim();
  const backup = await run({ POSTERN_DATA_DIR: "original" }, "backup", "--without-key", "--json");
  const { file, events } = backup.json;
  expect(gunzipSync(readFileSync(file)).includes(key)).toBe(false);

  const { url, drop } = await createTestDatabase({ migrated: false });
  onTestFinished(drop);
  const restore = (env: object) => run({ DATABASE_URL: url, ...env }, "restore", file);
  expect((await restore({})).stderr).toContain("does not hold the secret key");
  expect((await restore({ POSTERN_SECRET_KEY: "x".repeat(32) })).stderr).toContain("not this backup's key");
  expect(await administer("SELECT FROM pg_tables WHERE schemaname = 'public'", url)).toEqual([]);
  expect(await restore({ POSTERN_SECRET_KEY: key })).toMatchObject({ exitCode: 0 });
  expect(await administer("SELECT count(*)::int FROM events", url)).toEqual([{ count: events }]);
  expect(existsSync(path(".postern"))).toBe(false);
});

test("an encrypted backup needs its identity, and both commands show their progress", async () => {
  execFileSync("age-keygen", ["-o", path("age.key")], { stdio: "pipe" });
  const recipient = execFileSync("age-keygen", ["-y", path("age.key")], { encoding: "utf8" });
  const backup = await run({ POSTERN_DATA_DIR: "original" }, "backup", "--encrypt-to", recipient, "--json");
  expect(backup.json).toMatchObject({ encrypted: true, file: expect.stringMatching(/\.backup\.age$/) });
  expect(backup.stderr).toMatch(/100% Saving\n$/);

  const restore = (...args: string[]) => run({}, "restore", "--check", backup.json.file, ...args);
  expect(await restore()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("add --identity") });
  expect(await restore("--identity", "age.key", "--json")).toMatchObject({
    json: { encrypted: true, events: backup.json.events },
    stderr: expect.stringMatching(/ 0% Checking\n[^]*100% Checking\n$/),
  });
});

test("a cut file, a taken name and a wrong folder are refused, and nothing is made", async () => {
  writeFileSync(path("cut.backup"), readFileSync(path("loaded.backup")).subarray(0, -100));
  const before = readdirSync(folder.path);
  for (const [dataDir, args, message] of [
    ["new", ["restore", "cut.backup"], "cut short"],
    ["new", ["backup"], "There is no database"],
    ["original", ["backup", "loaded.backup"], "exists already"],
  ] as const) {
    const result = await run({ POSTERN_DATA_DIR: dataDir }, ...args, "--json");
    expect(result).toMatchObject({
      exitCode: 1,
      json: { error: { message: expect.stringContaining(message) } },
    });
  }
  expect(readdirSync(folder.path)).toEqual(before);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { postern, posternResult, temporaryFolder } from "@/e2e/support/command";
import { createTestDatabase, type TestDatabase } from "@/e2e/support/database";
import { manyMessages, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { startProduct, type Product } from "@/e2e/support/product";
import { startReceiver } from "@/e2e/support/receiver";
import { verify } from "@/receiver";

let database: TestDatabase;
let product: Product;
let source: { id: string; secret: string };
beforeAll(async () => {
  database = await createTestDatabase();
  const env = { POSTERN_RETRY_SCHEDULE: "100ms", POSTERN_RETRY_HORIZON: "200ms" };
  product = await startProduct({ databaseUrl: database.url, env });
  source = await product.addSource();
});
afterAll(() => product.stop().then(database.drop));

async function addReceiver() {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  return receiver;
}

const say = async (text: string) => expect(await product.ingest(source, textMessage({ text }))).toBe(200);

test("replay counts, sends and shows its progress, and fails if an event does not arrive", async () => {
  const receiver = await addReceiver();
  await product.ingest(source, manyMessages(30));
  const { id } = (
    await product.api("POST", "/v1/webhooks", { url: receiver.url, event_types: ["message.*"] })
  ).body;
  const replay = (...args: string[]) => posternResult(["replay", id, ...args], { env: product.env });

  expect((await replay("--status", "Missing", "--dry-run")).stdout).toBe("This would replay 30 events.\n");
  expect(receiver.arrivals).toEqual([]);
  const sent = await replay("--from", "2020-01-01", "--from-seq", "11", "--json");
  expect(sent).toMatchObject({ exitCode: 0, json: { queued: 20, progress: { succeeded: 20 } } });
  expect(sent.stderr).toContain("[########################] 20 of 20 delivered\n");
  expect(new Set(receiver.arrivals.map(({ json }) => json.seq)).size).toBe(20);

  receiver.onEvent = 500;
  expect(await replay("--to-seq", "1")).toMatchObject({ exitCode: 1, stdout: "Delivered 0 of 1 event.\n" });
  expect(await replay("--from", "soon")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/^from: Use a time/),
  });
  expect(await replay("--types", "mesage.inbound")).toMatchObject({ exitCode: 2 });
  await product.api("DELETE", `/v1/webhooks/${id}`);
});

test("a transform is previewed and saved from a file, and a stuck line is freed, from the command line", async () => {
  const receiver = await addReceiver();
  const { id } = (await product.api("POST", "/v1/webhooks", { url: receiver.url })).body;
  onTestFinished(async () => void (await product.api("DELETE", `/v1/webhooks/${id}`)));
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  // As a Windows editor saves it.
  writeFileSync(
    join(folder.path, "shape.js"),
    "\ufeffexport default ({ data }) => {\r\n  console.log('hi');\r\n  return { body: { said: data.message.text.body } };\r\n};\r\n",
  );
  const run = (...args: string[]) => posternResult(args, { env: product.env, cwd: folder.path });
  const shaping = ["--filter", '{"data.message.text.body": {"$regex": "^order"}}', "--transform", "shape.js"];
  await say("order 1");

  expect(await run("preview", id, ...shaping)).toMatchObject({
    exitCode: 0,
    stdout: '{"said":"order 1"}\n',
    stderr: expect.stringContaining("log: hi"),
  });
  const configured = await run(
    "configure",
    id,
    ...shaping,
    "--ordering",
    "Conversation",
    "--timeout",
    "60s",
    "--dead-on",
    "404, 422",
    "--json",
  );
  expect(configured.json).toMatchObject({
    ordering: "conversation",
    timeout_ms: 60_000,
    no_retry_statuses: [404, 422],
  });

  receiver.onEvent = ({ json }) => (json.said === "order 2" ? "hang" : 200);
  for (const text of ["order 2", "hello", "order 3"]) await say(text);
  await expect.poll(() => receiver.arrivals.at(-1)?.json).toEqual({ said: "order 2" });
  expect(
    (await run("cancel", receiver.arrivals.at(-1)!.headers["x-whabuzz-delivery-id"] as string)).stdout,
  ).toMatch(/is cancelled/);
  await expect.poll(() => receiver.arrivals.at(-1)?.json).toEqual({ said: "order 3" });
});

test("listen forwards signed events in order, through a stop of itself, the local server and Postern", async () => {
  const local = await addReceiver();
  const texts = () => local.arrivals.map(({ json }) => json.data.message.text.body);
  async function listen() {
    const command = postern(["listen", "--forward-to", local.url, "--types", "message.inbound"], {
      env: product.env,
    });
    onTestFinished(async () => void (await command.stop()));
    const [, secret] = await command.waitForOutput(/secret (\S+)\n/);
    return { ...command, secret };
  }

  await say("before the first run");
  const first = await listen();
  await product.ingest(source, templateUpdate());
  await say("one");
  await first.waitForOutput(/^200 +\d+ +message\.inbound/m);
  expect(await first.stop("SIGINT")).toBe(0);

  await say("two");
  await local.stop();
  const second = await listen();
  await second.waitForOutput(/No answer from/);
  await say("three");
  await local.restart();
  await expect.poll(texts).toEqual(["one", "two", "three"]);

  process.kill(product.pidOf("web"), "SIGKILL");
  await second.waitForOutput(/The stream is back/);
  await say("four");
  await expect.poll(texts).toEqual(["one", "two", "three", "four"]);
  for (const { text, headers } of local.arrivals) verify(text, headers, first.secret);
});

test("listen stops at a wrong key, and at a seq past the end", async () => {
  const { url } = await addReceiver();
  const listen = (...args: string[]) =>
    posternResult(["listen", "--forward-to", url, ...args], { env: product.env });
  expect(await listen("--api-key", "wrong")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("key"),
  });
  expect(await listen("--since", "999999")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("The log ends at seq"),
  });
});

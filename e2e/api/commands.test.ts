import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { postern, temporaryFolder, type Command } from "@/e2e/support/command";
import { freePort } from "@/e2e/support/free-port";
import { textMessage } from "@/e2e/support/meta-bodies";
import { startProduct, type Product } from "@/e2e/support/product";

const folder = temporaryFolder();
let product: Product;
let source: Awaited<ReturnType<Product["addSource"]>>;

beforeAll(async () => {
  product = await startProduct();
  source = await product.addSource();
});
afterAll(async () => {
  await product?.stop();
  folder.remove();
});

function stopAfterTest(command: Command) {
  onTestFinished(async () => void (await command.stop()));
  return command;
}

function send(files: Record<string, string | undefined>, ...options: string[]) {
  for (const [name, body] of Object.entries(files)) if (body) writeFileSync(join(folder.path, name), body);
  const target = ["--url", source.ingest_url, "--secret", source.secret];
  return postern(["send", ...target, ...options, ...Object.keys(files)], { cwd: folder.path });
}

async function startSink(...options: string[]) {
  const sink = stopAfterTest(postern(["sink", "--port", String(await freePort()), ...options]));
  const [url] = await sink.waitForOutput(/http:\S+/);
  const { status, body: endpoint } = await product.api("POST", "/v1/webhooks", { url });
  expect([status, endpoint.status]).toEqual([201, "active"]);
  onTestFinished(async () => void (await product.api("DELETE", `/v1/webhooks/${endpoint.id}`)));
  const testSend = async () => (await product.api("POST", `/v1/webhooks/${endpoint.id}/test`, {})).body;
  return { ...sink, endpoint, testSend };
}

test("a file goes from send to a sink that was given its secret afterwards", async () => {
  const sink = await startSink();
  sink.stdin.write(` ${sink.endpoint.secret} \r\n`);
  await sink.waitForOutput(/last request's signature is verified/);

  const sending = send({ "hello.json": textMessage({ text: "Hello\u001b[2J\nworld" }) });
  expect(await sending.exited).toBe(0);
  expect(sending.stdout()).toBe("stored  hello.json\n");
  const [line] = await sink.waitForOutput(/200 {2}message\.inbound.*\n/);
  expect(line).toContain('signature verified  "Hello\\u001b[2J\\u000aworld"');
  expect(await sink.stop("SIGINT")).toBe(0);
});

test("send posts the bytes unchanged, and goes on after a file that fails", async () => {
  const pretty = JSON.stringify(JSON.parse(textMessage({ id: "wamid.pretty", text: "héllo" })), null, 2);
  const body = pretty.replaceAll("\n", "\r\n");
  const sending = send({ "missing.json": undefined, "pretty.json": body });
  expect(await sending.exited).toBe(1);
  expect(sending.stdout()).toBe(
    "failed  missing.json: There is no such file.\nstored  pretty.json\n1 of 2 stored.\n",
  );
  expect((await product.api("GET", "/v1/events?wamid=wamid.pretty")).text).toContain(body);
});

test("send names what to change", async () => {
  const cases = [
    [["--secret", "wrong"], 401, "--secret"],
    [["--url", `${product.url}/ingest/src_none`], 404, "ingest URL"],
    [["--url", `http://127.0.0.1:${await freePort()}/`], null, "No answer"],
  ] as const;
  for (const [options, status, advice] of cases) {
    const sending = send({ "-": undefined }, "--json", ...options);
    sending.stdin.end(textMessage());
    expect(await sending.exited).toBe(1);
    expect(JSON.parse(sending.stdout())).toEqual({
      file: "-",
      http_status: status,
      error: expect.stringContaining(advice),
    });
  }
});

test("a sink refuses what its secret did not sign", async () => {
  const sink = await startSink();
  sink.stdin.write("whsec_another\n");
  await sink.waitForOutput(/did not sign/);
  expect(await sink.testSend()).toMatchObject({ http_status: 401 });
  await sink.waitForOutput(/401 .*SIGNATURE WRONG/);
});

test.each(["standard", "cosend", "meta"])(
  "a sink verifies the %s format, through a rotation, and refuses another secret",
  async (format) => {
    const secret = `whsec_${Buffer.alloc(32, format).toString("base64")}`;
    const sink = stopAfterTest(postern(["sink", "--port", String(await freePort()), "--secret", secret]));
    const [url] = await sink.waitForOutput(/http:\S+/);
    const { body: endpoint } = await product.api("POST", "/v1/webhooks", { url, format, secret });
    const path = `/v1/webhooks/${endpoint.id}`;
    onTestFinished(async () => void (await product.api("DELETE", path)));
    const statuses = [];
    for (const overlap_hours of [undefined, 1, 0]) {
      if (overlap_hours !== undefined) await product.api("POST", `${path}/rotate-secret`, { overlap_hours });
      statuses.push((await product.api("POST", `${path}/test`, {})).body.http_status);
    }
    expect(statuses).toEqual([200, 200, 401]);
    await sink.waitForOutput(/200 {2}message\.\w+ .*signature verified/);
  },
);

test("send warns of a file that is not JSON", async () => {
  const sending = send({ "notes.txt": "Not JSON" });
  expect(await sending.exited).toBe(0);
  expect(sending.stdout()).toMatch(/^stored {2}notes\.txt: It is not JSON/);
});

test("a sink that is told to fail still answers the ping", async () => {
  const sink = await startSink("--fail", "503");
  expect(await sink.testSend()).toMatchObject({ http_status: 503 });
});

test("a sink that is told to hang answers nothing until it is stopped", async () => {
  const sink = await startSink("--hang");
  const result = sink.testSend();
  await sink.waitForOutput(/hang {2}message\.inbound/);
  expect(await sink.stop()).toBe(0);
  expect(await result).toMatchObject({ http_status: null });
});

test(
  "the demo delivers and fails on its own data, beside a real Postern, and cleans up",
  { timeout: 120_000 },
  async () => {
    const demo = stopAfterTest(postern(["demo"], { env: product.env }));
    const [, url, key, dataDir] = await demo.waitForOutput(
      /Console +(\S+)[^]*API key +(\S+)[^]*is in (.+)\.\n/,
    );
    const list = async (path: string) =>
      (await (await fetch(url + path, { headers: { authorization: `Bearer ${key}` } })).json()).data;

    expect((await list("/v1/webhooks")).map(({ status }) => status)).toEqual(Array(6).fill("active"));
    expect(await list("/v1/connections")).toMatchObject(
      ["direct", "forward", "inbox"].map((mode) => ({ mode, route: { in_sync: true } })),
    );
    for (const path of [
      "/v1/webhook-deliveries?status=succeeded",
      "/v1/webhook-deliveries?status=failed",
      "/v1/events?type=template.status_updated",
      "/v1/automation-runs?status=completed",
    ]) {
      await expect.poll(() => list(path), { interval: 250 }).not.toEqual([]);
    }
    await demo.waitForOutput(/Alert opened: +Meta has flagged the number/);
    expect((await product.api("GET", "/v1/sources")).body.data).toHaveLength(1);
    expect(await demo.stop("SIGINT")).toBe(0);
    expect(existsSync(dataDir)).toBe(false);
  },
);

import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";

const names = new Map([["receiver.test", "127.0.0.1"]]);
const harness = sharedHarness({
  queue: "PostgreSQL",
  env: { POSTERN_ALLOWED_NETWORKS: "127.0.0.1/32" },
  async resolver(name) {
    if (!names.has(name)) throw Object.assign(new Error("No such name"), { code: "ENOTFOUND" });
    return [{ address: names.get(name), family: 4 }];
  },
});

async function firstAttempt(prepare) {
  const pipeline = await openPipeline(harness);
  await prepare((await pipeline.addEndpoint()).receiver, pipeline);
  await pipeline.post(textMessage());
  const { status, attempts } = await pipeline.deliveryThat({ attempt_count: 1 });
  return { status, ...attempts[0] };
}

const writing = (write) => (receiver) => {
  receiver.onEvent = (_, response) => (write(response), "handled");
};

test("an answer that is too slow for the first attempt is in time for the second", async () => {
  const { post, addEndpoint, deliveryThat, jumpTo } = await openPipeline(harness);
  const { receiver } = await addEndpoint();
  receiver.onEvent = ({ headers }) => (headers["x-whabuzz-attempt"] === "1" ? "hang" : sleep(3200, 200));
  await post(textMessage());
  await jumpTo((await deliveryThat({ status: "failed", error: "timeout" })).next_attempt_at);
  await deliveryThat({ status: "succeeded", attempt_count: 2 });
});

test("a redirect fails, and its target is never requested", async () => {
  let target;
  const attempt = await firstAttempt(async (receiver, { addReceiver }) => {
    target = await addReceiver();
    receiver.onEvent = { status: 307, headers: { location: target.url } };
  });
  expect(attempt).toMatchObject({
    status: "failed",
    http_status: 307,
    fix: expect.stringMatching(/redirect/),
  });
  expect(target.arrivals).toEqual([]);
});

test.each([
  ["connection_refused", (receiver) => receiver.stop().then(() => sleep(50))],
  ["connection_reset", writing((response) => response.socket.resetAndDestroy())],
  ["invalid_response", writing((response) => response.socket.end("220 mail ready\r\n"))],
])("a failure is named %s", async (error, prepare) => {
  expect(await firstAttempt(prepare)).toMatchObject({ status: "failed", http_status: null, error });
});

test("an endless answer counts by its status, and 2 KiB of it is kept", async () => {
  const attempt = await firstAttempt(
    writing((response) => {
      const more = () => response.write("x".repeat(100_000));
      response.on("drain", more);
      more();
    }),
  );
  expect(attempt).toMatchObject({ status: "succeeded", body_excerpt: "x".repeat(2048) });
});

test("an answer with a NUL and broken text is recorded", async () => {
  const attempt = await firstAttempt((receiver) => {
    receiver.onEvent = {
      status: 413,
      headers: { "x-odd": 'caf\xe9 \\u0000 "' },
      body: Buffer.from([0, 255, 65]),
    };
  });
  expect(attempt).toMatchObject({ body_excerpt: "\0\ufffdA", fix: expect.stringMatching(/include_raw/) });
  expect(attempt.response_headers["x-odd"]).toContain('\\u0000 "');
});

test.each([
  ["dns", (name) => names.delete(name)],
  // Still loopback, but outside the allowed network.
  ["blocked_address", (name) => names.set(name, "127.0.0.2")],
])("a name that changes after verification fails as %s", async (error, change) => {
  const { post, addReceiver, api, deliveryThat } = await openPipeline(harness);
  const receiver = await addReceiver();
  const name = `${error.replace("_", "-")}.test`;
  names.set(name, "127.0.0.1");
  expect((await api("POST", "/v1/webhooks", { url: `http://${name}:${receiver.port}/` })).status).toBe(201);
  change(name);
  await post(textMessage());
  await deliveryThat({ status: "failed", error });
  expect(receiver.arrivals).toEqual([]);
});

test("https to a port that speaks plain HTTP fails as tls", async () => {
  const { addReceiver, api } = await openPipeline(harness);
  const { port } = await addReceiver();
  const { body } = await api("POST", "/v1/webhooks", { url: `https://receiver.test:${port}/` });
  expect(body.error.details).toMatchObject({ error: "tls", http_status: null });
});

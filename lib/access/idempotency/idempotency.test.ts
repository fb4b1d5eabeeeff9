import { expect, test } from "vitest";
import { callApi } from "@/e2e/support/harness";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { DAY, MINUTE } from "@/lib/base/clock";
import { dropStoredAnswers, purgeIdempotencyKeys } from "./forget-answers";
import { runOnce } from "./run-once";

const harness = sharedHarness();
const SOURCE = { name: "App", app_secret: "s" };

async function openWorkspace() {
  const workspace = await harness.addWorkspace();
  return {
    ...workspace,
    create: (body: unknown = SOURCE, key = "k") =>
      workspace.api("POST", "/v1/sources", body, { "Idempotency-Key": key }),
    count: async () => (await workspace.api("GET", "/v1/sources")).body.data.length,
  };
}

test("a repeat gets the first answer, however its JSON is laid out", async () => {
  const { create, count } = await openWorkspace();
  const first = await create();
  const again = await create('{ "app_secret": "s",\r\n"name": "\\u0041pp" }');
  expect([again.status, again.text]).toEqual([201, first.text]);
  expect([first, again].map(({ headers }) => headers.get("idempotent-replayed"))).toEqual([null, "true"]);
  expect(await count()).toBe(1);
});

test("another body or path under the key is a conflict, and another workspace's key is its own", async () => {
  const { create, api } = await openWorkspace();
  const first = await create();
  for (const { status, body } of [
    await create({ ...SOURCE, name: "Other" }),
    await api("POST", "/v1/api-keys", SOURCE, { "Idempotency-Key": "k" }),
  ]) {
    expect([status, body.error.details.reason]).toEqual([409, "different_request"]);
  }
  const elsewhere = await (await openWorkspace()).create();
  expect(elsewhere.status).toBe(201);
  expect(elsewhere.body.id).not.toBe(first.body.id);
});

test("repeats that reach two processes at once run once, and all get the answer", async () => {
  const { key, count } = await openWorkspace();
  const headers = { authorization: `Bearer ${key}`, "Idempotency-Key": "k" };
  const processes = [harness.services, harness.addServices()];
  const answers = await Promise.all(
    Array.from({ length: 12 }, (_, index) =>
      callApi(processes[index % 2]!, "POST", "/v1/sources", SOURCE, headers),
    ),
  );
  expect(new Set(answers.map(({ status, text }) => `${status} ${text}`))).toEqual(
    new Set([`201 ${answers[0]!.text}`]),
  );
  expect(await count()).toBe(1);
});

test("a refusal that made something is kept too, and its secret is not readable in the table", async () => {
  const { api, id, addReceiver } = await openPipeline(harness);
  const receiver = await addReceiver();
  await receiver.stop();
  const create = () =>
    api("POST", "/v1/webhooks", { url: receiver.url }, { "Idempotency-Key": "my-own-key" });
  const first = await create();
  expect(first.body.error.code).toBe("webhook_verify_failed");
  expect(await create()).toMatchObject({ status: 422, text: first.text });
  const rows = await harness.services.db.idempotentRequest.findMany({ where: { workspaceId: id } });
  expect(rows).toHaveLength(1);
  expect(JSON.stringify(rows)).not.toMatch(new RegExp(`${first.body.error.details.secret}|my-own-key`));
});

test("after a standstill a ping and a test send may be repeated, and a create gives its secret", async () => {
  const { api, addEndpoint } = await openPipeline(harness);
  const { receiver, path } = await addEndpoint();
  const sendAll = () =>
    Promise.all([
      api("POST", `${path}/verify`, undefined, { "Idempotency-Key": "verify" }),
      api("POST", `${path}/test`, { event_type: "message.inbound" }, { "Idempotency-Key": "test" }),
      api("POST", "/v1/webhooks", { url: `${receiver.url}/new` }, { "Idempotency-Key": "create" }),
    ]);
  const { onPing, onEvent } = receiver;
  const waiting = [];
  receiver.onPing = receiver.onEvent = (_, response) => {
    if (waiting.push(response) === 3) {
      // The receiver shares its thread with Postern, so this freezes both.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1600);
      for (const { socket } of waiting) socket.resetAndDestroy();
    }
    return "handled";
  };
  const first = await sendAll();
  expect(first.map(({ status, body }) => [status, body.error.details])).toEqual([
    [503, { safe_to_retry: true }],
    [503, { safe_to_retry: true }],
    [
      503,
      { safe_to_retry: false, endpoint_id: expect.any(String), secret: expect.stringMatching(/^whsec_/) },
    ],
  ]);

  Object.assign(receiver, { onPing, onEvent });
  expect(await sendAll()).toMatchObject([{ status: 200 }, { status: 200 }, { text: first[2].text }]);
  expect((await api("GET", "/v1/webhooks")).body.data).toHaveLength(2);
  const verified = await api("POST", `/v1/webhooks/${first[2].body.error.details.endpoint_id}/verify`);
  expect(verified.body.status).toBe("active");
});

test("bad input does not use the key up", async () => {
  const { create } = await openWorkspace();
  expect((await create({ name: "App" })).status).toBe(422);
  expect((await create("[".repeat(5000) + "]".repeat(5000))).body.error.code).toBe("invalid_json");
  expect((await create(SOURCE, "k".repeat(256))).body.error.message).toContain("Idempotency-Key");
  expect((await create()).status).toBe(201);
});

test("a request whose process died is not run again", async () => {
  const { services, clock } = harness;
  const request = { owner: "o", key: "k", content: "c", workspaceId: null, requestId: "req_first" };
  let runs = 0;
  const run = () => Promise.reject(new Error(`Died in run ${++runs}`));
  await expect(runOnce(services, request, run)).rejects.toThrow("Died");
  clock.advance(MINUTE);
  await expect(runOnce(services, { ...request, requestId: "req_second" }, run)).rejects.toMatchObject({
    code: "conflict",
    details: { reason: "outcome_unknown", first_request_id: "req_first" },
  });
  expect(runs).toBe(1);
});

test("an erased answer is gone, its request still does not run again, and other answers stay", async () => {
  const { id, create, count } = await openWorkspace();
  const [erased, kept] = [await create(SOURCE, "erased"), await create(SOURCE, "kept")];
  await dropStoredAnswers(harness.services.db, id, [erased.body.id]);
  expect((await create(SOURCE, "erased")).body.error.details).toEqual({
    reason: "payload_expired",
    first_status: 201,
  });
  expect((await create(SOURCE, "kept")).text).toBe(kept.text);
  await dropStoredAnswers(harness.services.db, id);
  expect((await create(SOURCE, "kept")).status).toBe(404);
  expect(await count()).toBe(2);
});

test("a key is free after 24 hours, purged or not", async () => {
  const { id, create, count } = await openWorkspace();
  await create();
  await create(SOURCE, "never again");
  harness.clock.advance(DAY - MINUTE);
  await purgeIdempotencyKeys(harness.services);
  await create();
  expect(await count()).toBe(2);
  harness.clock.advance(MINUTE);
  expect((await create({ ...SOURCE, name: "Other" })).status).toBe(201);
  await purgeIdempotencyKeys(harness.services);
  expect(await harness.services.db.idempotentRequest.count({ where: { workspaceId: id } })).toBe(1);
});

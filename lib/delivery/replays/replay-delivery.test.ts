import { expect, test } from "vitest";
import { templateUpdate } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";

// No worker runs, so whatever arrives was sent by the call itself.
const harness = sharedHarness();

async function arrange() {
  const pipeline = await openPipeline(harness);
  const endpoint = await pipeline.addEndpoint();
  await pipeline.post(templateUpdate());
  const [original] = await pipeline.deliveries();
  const path = `/v1/webhook-deliveries/${original.id}`;
  return { ...pipeline, endpoint, original, path, replay: () => pipeline.api("POST", `${path}/replay`) };
}

test("sends the event's own bytes under a new delivery id, and cancels the older chain", async () => {
  const { api, endpoint, original, path, replay } = await arrange();
  const { status, body } = await replay();

  expect(status).toBe(200);
  expect(body).toMatchObject({
    status: "succeeded",
    is_replay: true,
    event_id: original.event_id,
    attempts: [{ number: 1, http_status: 200 }],
  });
  expect(body.id).not.toBe(original.id);
  expect(endpoint.receiver.arrivals).toMatchObject([
    { text: (await api("GET", `${path}/body`)).text, headers: { "x-whabuzz-delivery-id": body.id } },
  ]);
  expect((await api("GET", path)).body).toMatchObject({
    status: "cancelled",
    cancel_reason: "replay_succeeded",
  });
});

test("a failure is the answer, and leaves the older chain running", async () => {
  const { api, endpoint, path, replay } = await arrange();
  endpoint.receiver.onEvent = { status: 503, body: "Not yet" };
  const { status, body } = await replay();

  expect(status).toBe(200);
  expect(body).toMatchObject({
    status: "failed",
    waiting_for: "retry",
    attempts: [{ http_status: 503, body_excerpt: "Not yet" }],
  });
  expect((await api("GET", path)).body.status).toBe("pending");
});

test("goes through an open circuit, which its success closes", async () => {
  const { endpoint, replay } = await arrange();
  endpoint.receiver.onEvent = 500;
  for (let failures = 0; failures < 5; failures++) await replay();
  expect((await endpoint.read()).circuit).toBe("open");

  endpoint.receiver.onEvent = 200;
  expect((await replay()).body.status).toBe("succeeded");
  expect(await endpoint.read()).toMatchObject({ circuit: "closed", backlog: { size: 0 } });
});

test("refuses another workspace, a read key, a paused endpoint and a deleted one", async () => {
  const { api, addKey, endpoint, path, replay } = await arrange();
  expect((await (await harness.addWorkspace()).api("POST", `${path}/replay`)).status).toBe(404);
  expect(
    (await api("POST", `${path}/replay`, {}, { authorization: `Bearer ${await addKey("read")}` })).status,
  ).toBe(403);
  await api("PATCH", endpoint.path, { status: "disabled" });
  expect((await replay()).body.error).toMatchObject({
    code: "conflict",
    message: expect.stringContaining("Resume"),
  });
  await api("DELETE", endpoint.path);
  expect((await replay()).body.error).toMatchObject({
    code: "not_found",
    details: { reason: "endpoint_deleted" },
  });
  expect(endpoint.receiver.arrivals).toEqual([]);
});

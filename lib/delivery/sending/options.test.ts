import { setTimeout as sleep } from "node:timers/promises";
import Stripe from "stripe";
import { expect, test } from "vitest";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { manyMessages, textMessage } from "@/e2e/support/meta-bodies";
import { finishTasks, openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import type { Arrival } from "@/e2e/support/receiver";
import { after, DAY } from "@/lib/base/clock";
import { purge } from "@/lib/data/retention/purge";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { followLogs } from "@/lib/log/follow/follow-logs";

const harness = sharedHarness({ queue: "PostgreSQL" });
const TO_TEXT =
  "export default ({ data }) => ({ body: `Said: ${data.message.text.body} ${Math.random()}`, headers: { 'Content-Type': 'text/plain', 'x-said': data.message.text.body } })";
const FAILING = "export default ({ data }) => { throw new Error(`Cannot read ${data.message.text.body}`) }";

test("a transform's bytes are signed, and the inspector shows them whatever the code is now", async () => {
  const { id: workspaceId, api, post, addEndpoint, deliveryThat } = await openPipeline(harness);
  const { receiver, secret, path } = await addEndpoint({
    transform: TO_TEXT,
    headers: { "X-Said": "custom" },
  });
  await post(textMessage({ text: "Hello" }));
  const { id } = await deliveryThat({ status: "succeeded" });
  const [{ text, headers }] = receiver.arrivals as [Arrival];
  expect(text).toMatch(/^Said: Hello 0\./);
  expect(headers).toMatchObject({
    "content-type": "text/plain",
    "x-said": "Hello",
    "postern-workspace": workspaceId,
  });
  expect(Stripe.webhooks.signature!.verifyHeader(text, headers["x-whabuzz-signature"]!, secret)).toBe(true);

  await api("PATCH", path, { transform: "export default () => ({ body: { other: true } })" });
  const [attempt] = (await api("GET", `/v1/webhook-deliveries/${id}`)).body.attempts;
  const shown = Object.entries(attempt.request_headers).map(([name, value]) => [name.toLowerCase(), value]);
  expect(headers).toMatchObject(Object.fromEntries(shown));
  expect((await api("GET", `/v1/webhook-deliveries/${id}/body?attempt=1`)).text).toBe(text);
  expect((await api("GET", `/v1/webhook-deliveries/${id}/body`)).text).toBe('{"other":true}');
  await api("POST", `${path}/test`, {});
  expect(receiver.arrivals.at(-1)!.text).toBe('{"other":true}');
});

test("failing code makes no request and opens no circuit, and new code retries at once", async () => {
  const { api, post, addEndpoint, deliveryThat, waitForDeliveries } = await openPipeline(harness);
  const { receiver, path, read } = await addEndpoint({ transform: FAILING });
  await post(manyMessages(8, { text: "this" }));
  await waitForDeliveries("status=failed", 8);
  const { attempts, event_id } = await deliveryThat({ error: "transform_error" });
  expect(attempts[0]).toMatchObject({
    explanation: expect.stringContaining("Error at line 1: Cannot read this"),
    request_headers: {},
  });
  expect([receiver.arrivals, await read()]).toMatchObject([
    [],
    { circuit: "closed", consecutive_failures: 0 },
  ]);
  expect((await api("POST", `${path}/preview`, { event_id })).body).toMatchObject({
    matches: true,
    body: null,
    error: expect.stringContaining("Cannot read"),
  });

  await api("PATCH", path, { transform: null });
  await waitForDeliveries("status=succeeded", 8);
  // The ladder's first wait is longer than the test's patience.
  expect(receiver.arrivals.map(({ headers }) => headers["x-whabuzz-attempt"])).toEqual(Array(8).fill("2"));
});

test.each(["erasure", "retention"])("%s reaches what a transform made, and its errors", async (how) => {
  const { api, post, addEndpoint, waitForDeliveries, events } = await openPipeline(harness);
  const marker = `marker-of-${how}`;
  const [{ path }] = [
    await addEndpoint({ transform: TO_TEXT, event_types: ["message.*"] }),
    await addEndpoint({ transform: FAILING, event_types: ["message.*"] }),
  ];
  await post(textMessage({ text: marker }));
  await waitForDeliveries("status=succeeded,failed", 2);
  const [{ id: event_id }] = await events();
  const preview = async () =>
    (await api("POST", `${path}/preview`, { event_id }, { "idempotency-key": "preview" })).text;
  expect(await preview()).toContain(marker);
  await followLogs(harness.services, inboxFollower);
  expect(await tablesHolding(harness.services, marker)).toContain("attempts");
  if (how === "erasure")
    await api("DELETE", `/v1/contacts/${(await api("GET", "/v1/contacts")).body.data[0].id}`);
  else await purge({ ...harness.services, clock: { now: () => after(harness.clock.now(), 91 * DAY) } });
  await finishTasks(harness.services);
  expect(await tablesHolding(harness.services, marker)).toEqual([]);
  expect(await preview()).not.toContain(marker);
});

test("a status that is not to be retried is dead at once, and does not count towards the circuit", async () => {
  const { post, addEndpoint, waitForDeliveries } = await openPipeline(harness);
  const { receiver, read } = await addEndpoint({ no_retry_statuses: [422] });
  receiver.onEvent = 422;
  await post(manyMessages(8));
  await waitForDeliveries("status=dead", 8);
  expect([receiver.arrivals.length, await read()]).toMatchObject([
    8,
    { circuit: "closed", consecutive_failures: 0 },
  ]);
});

test("timeout_ms holds for the first attempt too, and its lease outlasts it", async () => {
  const { post, addEndpoint, deliveryThat } = await openPipeline(harness);
  const patient = await addEndpoint({ timeout_ms: 60_000 });
  const hasty = await addEndpoint({ timeout_ms: 1000 });
  for (const { receiver } of [patient, hasty]) receiver.onEvent = () => sleep(3200, 200);
  await post(textMessage());
  await expect.poll(() => patient.receiver.arrivals).toHaveLength(1);
  const leased = await harness.services.db.backlogEntry.findFirst({ where: { endpointId: patient.id } });
  expect(leased!.dueAt! > after(harness.clock.now(), 50_000)).toBe(true);
  await deliveryThat({ status: "succeeded", attempt_count: 1 }, `endpoint_id=${patient.id}`);
  await deliveryThat({ error: "timeout" }, `endpoint_id=${hasty.id}`);
});

test("verification may take any 2xx, or no ping at all, and the address guard holds", async () => {
  const { api, addReceiver } = await openPipeline(harness);
  const receiver = await addReceiver();
  const create = (options: object) => api("POST", "/v1/webhooks", { url: receiver.url, ...options });
  receiver.onPing = 204;
  expect((await create({ verification: "any_2xx", format: "meta" })).body.status).toBe("active");
  receiver.onPing = 500;
  const { endpoint_id } = (await create({ verification: "any_2xx" })).body.error.details;
  expect((await api("PATCH", `/v1/webhooks/${endpoint_id}`, { verification: "none" })).body.status).toBe(
    "active",
  );
  expect((await create({ verification: "none" })).body.status).toBe("active");
  expect(receiver.pings).toHaveLength(2);
  expect((await create({ verification: "none", url: "http://10.0.0.1/hook" })).status).toBe(422);
});

import Stripe from "stripe";
import { describe, expect, test } from "vitest";
import { manyMessages, statusUpdate, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { addWorker, openPipeline, QUEUE_BACKENDS, sharedHarness } from "@/e2e/support/pipeline";
import { after, HOUR } from "@/lib/base/clock";

describe.each(QUEUE_BACKENDS)("sending, with the queue on %s", (queue) => {
  const harness = sharedHarness({ queue });
  const verifies = ({ text, headers }, secret) =>
    Stripe.webhooks.constructEvent(
      text,
      headers["x-whabuzz-signature"],
      secret,
      300,
      undefined,
      harness.clock.now().getTime(),
    );

  test("an event arrives with the protocol's headers, signed so that Stripe's library accepts it", async () => {
    const { post, addEndpoint, deliveryThat, events, api } = await openPipeline(harness);
    const { receiver, secret } = await addEndpoint({ headers: { "X-Token": "hush" } });
    const body = textMessage({ id: "wamid.A", text: "señor 🎉" });
    expect(await post(body)).toBe(200);

    const delivery = await deliveryThat({ status: "succeeded", attempt_count: 1, next_attempt_at: null });
    const [arrival] = receiver.arrivals;
    const [event] = await events();
    expect(verifies(arrival, secret)).toEqual(event);
    expect(() => verifies(arrival, "whsec_another")).toThrow();
    expect(event).toMatchObject({ seq: 1, dedupe_key: "msg:wamid.A", api_version: "2026-10-16" });
    expect(arrival.text).toContain(`"raw":${body}}`);
    expect(arrival.headers).toMatchObject({
      "content-type": "application/json",
      "user-agent": "WhaBuzz-Webhooks/1",
      "x-whabuzz-event-id": event.id,
      "x-whabuzz-event-type": "message.inbound",
      "x-whabuzz-delivery-id": delivery.id,
      "x-whabuzz-attempt": "1",
      "x-whabuzz-received-at": expect.stringMatching(/^\d{4}-.*Z$/),
      "x-whabuzz-processing-ms": expect.stringMatching(/^\d+$/),
      "x-token": "hush",
    });

    const { "X-Token": masked, ...shown } = delivery.attempts[0].request_headers;
    expect(masked).toBe("********");
    for (const [name, value] of Object.entries(shown))
      expect(arrival.headers[name.toLowerCase()]).toBe(value);
    expect((await api("GET", `/v1/webhook-deliveries/${delivery.id}/body`)).text).toBe(arrival.text);
  });

  test("each endpoint gets the types and numbers that it subscribes to", async () => {
    const { post, addEndpoint, waitForDeliveries } = await openPipeline(harness);
    const all = await addEndpoint();
    const templates = await addEndpoint({ event_types: ["template.*"] });
    const oneNumber = await addEndpoint({ phone_number_ids: ["777"] });
    await post(textMessage());
    await post(statusUpdate({ phoneNumberId: "777" }));
    await post(templateUpdate());

    await waitForDeliveries("status=succeeded", 5);
    const seqs = ({ receiver }) => receiver.arrivals.map(({ json }) => json.seq).sort();
    expect([all, templates, oneNumber].map(seqs)).toEqual([[1, 2, 3], [3], [2]]);
    expect(oneNumber.receiver.arrivals[0].json).not.toHaveProperty("raw");
  });

  test("both secrets sign during a rotation's overlap, and only the new one after it", async () => {
    const { post, addEndpoint, waitForDeliveries, api, jumpTo } = await openPipeline(harness);
    const { receiver, secret: old, path } = await addEndpoint();
    const { secret } = (await api("POST", `${path}/rotate-secret`, { overlap_hours: 1 })).body;
    await post(textMessage());
    await waitForDeliveries("status=succeeded", 1);
    expect([old, secret].map((key) => verifies(receiver.arrivals[0], key).seq)).toEqual([1, 1]);

    await jumpTo(after(harness.clock.now(), HOUR));
    await post(textMessage());
    await waitForDeliveries("status=succeeded", 2);
    expect(verifies(receiver.arrivals[1], secret).seq).toBe(2);
    expect(() => verifies(receiver.arrivals[1], old)).toThrow();
  });

  test("a hanging endpoint is held to its concurrency and delays no other", async () => {
    const { post, addEndpoint, waitForDeliveries } = await openPipeline(harness);
    const slow = await addEndpoint({ max_concurrency: 3, timeout_ms: 60_000 });
    const healthy = await addEndpoint({ timeout_ms: 60_000 });
    const open = { now: 0, most: 0 };
    slow.receiver.onEvent = async (_, response) => {
      open.most = Math.max(open.most, ++open.now);
      response.once("close", () => open.now--);
      await waitForDeliveries(`endpoint_id=${healthy.id}&status=succeeded`, 30);
      return 200;
    };
    await post(manyMessages(30));

    await waitForDeliveries("status=succeeded", 60);
    expect(open.most).toBe(3);
  });

  test("a rate limit spaces the attempts", async () => {
    const { post, addEndpoint, waitForDeliveries, id } = await openPipeline(harness);
    await addEndpoint({ rate_limit_per_second: 20 });
    await post(manyMessages(25));

    await waitForDeliveries("status=succeeded", 25);
    const attempts = await harness.services.db.attempt.findMany({ where: { workspaceId: id } });
    const starts = attempts.map(({ startedAt }) => startedAt.getTime()).sort();
    // A slow machine only spreads them further.
    for (let index = 21; index < starts.length; index++)
      expect(starts[index] - starts[index - 21]).toBeGreaterThanOrEqual(1000);
  });

  test("a paused endpoint collects, and its deliveries' horizon stands still", async () => {
    const { post, addEndpoint, deliveryThat, api, jumpTo, waitForDeliveries } = await openPipeline(harness);
    const { receiver, path, read } = await addEndpoint();
    receiver.onEvent = 500;
    await post(textMessage());
    const failed = await deliveryThat({ status: "failed" });

    await api("PATCH", path, { status: "disabled" });
    await post(textMessage());
    await jumpTo(after(harness.clock.now(), 48 * HOUR));
    expect((await read()).backlog).toMatchObject({ size: 2 });
    await deliveryThat({ status: "pending", waiting_for: "resume" });
    expect(receiver.arrivals).toHaveLength(1);

    await api("PATCH", path, { status: "active" });
    const again = await deliveryThat({ status: "failed", attempt_count: 2 }, `event_id=${failed.event_id}`);
    expect(Date.parse(again.dies_at) - Date.parse(failed.dies_at)).toBeGreaterThanOrEqual(48 * HOUR);
    await waitForDeliveries("status=failed", 2);
  });

  test("a POST of 1,000 events arrives whole, each once, through two workers", async () => {
    const { post, addEndpoint } = await openPipeline(harness);
    const second = await addWorker(harness);
    const endpoint = await addEndpoint({ include_raw: false, timeout_ms: 60_000 });
    await post(manyMessages(1000));

    await expect.poll(async () => (await endpoint.read()).backlog.size).toBe(0);
    await second.stop();
    const seqs = endpoint.receiver.arrivals.map(({ json }) => json.seq).sort((a, b) => a - b);
    expect(seqs).toEqual(Array.from({ length: 1000 }, (_, index) => index + 1));
  });

  test("a body too large to be copied arrives unchanged with each of its events", async () => {
    const { post, addEndpoint, waitForDeliveries } = await openPipeline(harness);
    const { receiver, secret } = await addEndpoint();
    const body = manyMessages(4, { text: "é".repeat(100_000) });
    await post(body);

    await waitForDeliveries("status=succeeded", 4);
    for (const arrival of receiver.arrivals) expect(verifies(arrival, secret).raw).toEqual(JSON.parse(body));
  });
});

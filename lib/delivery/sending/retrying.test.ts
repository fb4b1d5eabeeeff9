import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { manyMessages, textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, QUEUE_BACKENDS, sharedHarness } from "@/e2e/support/pipeline";
import { after, DAY, HOUR, MINUTE, SECOND } from "@/lib/base/clock";
import { sweep } from "./dispatcher";

const endOf = ({ started_at, duration_ms }) => Date.parse(started_at) + duration_ms;
const waitOf = ({ next_attempt_at, attempts }) => Date.parse(next_attempt_at) - endOf(attempts.at(-1));

describe.each(QUEUE_BACKENDS)("retrying, with the queue on %s", (queue) => {
  const harness = sharedHarness({ queue });

  /** An endpoint whose circuit is open, with `count` deliveries behind it. */
  async function openCircuit(count) {
    const pipeline = await openPipeline(harness);
    const endpoint = await pipeline.addEndpoint({ max_concurrency: 1 });
    endpoint.receiver.onEvent = 503;
    await pipeline.post(manyMessages(5));
    await expect.poll(endpoint.read).toMatchObject({ circuit: "open", consecutive_failures: 5 });
    await pipeline.post(manyMessages(count - 5));
    return { ...pipeline, endpoint };
  }

  test("the whole ladder: the same bytes at each wait, the last attempt after 24 hours, then dead", async () => {
    const { post, addEndpoint, deliveryThat, jumpTo } = await openPipeline(harness);
    const { receiver, read } = await addEndpoint({ event_types: ["message.inbound"] });
    receiver.onEvent = ({ json }) => (json.seq === 1 ? { status: 500, body: "broken" } : 200);
    await post(textMessage());

    const waits = [];
    let delivery = await deliveryThat({ attempt_count: 1 });
    const doomed = `event_id=${delivery.event_id}`;
    const horizon = Date.parse(delivery.attempts[0].started_at) + DAY;
    while (delivery.status === "failed") {
      expect(Date.parse(delivery.dies_at)).toBe(horizon);
      waits.push(waitOf(delivery));
      // Successes in between keep the circuit closed.
      await post(textMessage());
      await deliveryThat({ status: "succeeded" });
      await jumpTo(delivery.next_attempt_at);
      delivery = await deliveryThat({ attempt_count: delivery.attempt_count + 1 }, doomed);
    }

    const minutes = [0.5, 1, 2, 5, 10, 20, 40, ...Array(22).fill(60)];
    expect(waits.slice(0, -1)).toEqual(minutes.map((wait) => wait * MINUTE));
    expect(waits.at(-1)).toBeLessThan(HOUR);
    expect(delivery).toMatchObject({ status: "dead", attempt_count: 31, next_attempt_at: null });
    expect(Date.parse(delivery.attempts.at(-1).started_at)).toBeGreaterThanOrEqual(horizon);
    expect(delivery.attempts.at(-1)).toMatchObject({ number: 31, http_status: 500, body_excerpt: "broken" });
    const tries = receiver.arrivals.filter(({ json }) => json.seq === 1);
    expect(new Set(tries.map(({ text }) => text)).size).toBe(1);
    expect(tries.map(({ headers }) => Number(headers["x-whabuzz-attempt"]))).toEqual(
      delivery.attempts.map(({ number }) => number),
    );
    expect((await read()).backlog.size).toBe(0);
  });

  test.each([
    [429, "120", 120 * SECOND],
    [503, "999999", HOUR],
    [429, "1", 30 * SECOND],
    [500, "120", 30 * SECOND],
    [503, "soon", 30 * SECOND],
  ])("%i with Retry-After: %s waits %i ms", async (status, value, wait) => {
    const { post, addEndpoint, deliveryThat } = await openPipeline(harness);
    (await addEndpoint()).receiver.onEvent = { status, headers: { "retry-after": value } };
    await post(textMessage());
    expect(waitOf(await deliveryThat({ status: "failed" }))).toBe(wait);
  });

  test("a delivery that Postern left overdue past its horizon gets one more attempt", async () => {
    const { post, addEndpoint, deliveryThat, jumpTo } = await openPipeline(harness);
    const { receiver } = await addEndpoint();
    receiver.onEvent = 500;
    await post(textMessage());
    await deliveryThat({ status: "failed" });
    receiver.onEvent = 204;
    await jumpTo(after(harness.clock.now(), 3 * DAY));
    await deliveryThat({ status: "succeeded", attempt_count: 2 });
  });

  test("an open circuit holds fresh deliveries, probes the least tried, and releases all on a success", async () => {
    const { endpoint, deliveries, jumpTo, waitForDeliveries, api } = await openCircuit(40);
    await api("PATCH", endpoint.path, { max_concurrency: 32 });
    expect(await deliveries("status=pending")).toHaveLength(35);
    expect((await deliveries())[0].waiting_for).toBe("circuit");

    await jumpTo((await endpoint.read()).next_probe_at);
    await waitForDeliveries("status=failed", 25);
    expect(endpoint.receiver.arrivals.map(({ headers }) => headers["x-whabuzz-attempt"])).toEqual(
      Array(25).fill("1"),
    );

    endpoint.receiver.onEvent = 200;
    await jumpTo((await endpoint.read()).next_probe_at);
    await waitForDeliveries("status=succeeded", 40);
    expect(await endpoint.read()).toMatchObject({ circuit: "closed", consecutive_failures: 0 });
    expect(endpoint.receiver.arrivals).toHaveLength(25 + 40);
  });

  test("behind an open circuit, deliveries die at their horizon without a last attempt", async () => {
    const { endpoint, deliveries, jumpTo, waitForDeliveries } = await openCircuit(30);
    // As if it had gone on ticking until then.
    const nextProbeAt = after(harness.clock.now(), DAY + MINUTE);
    await harness.services.db.endpoint.update({ where: { id: endpoint.id }, data: { nextProbeAt } });
    await jumpTo(nextProbeAt);
    await waitForDeliveries("status=dead", 30);
    expect((await deliveries()).filter(({ attempt_count }) => attempt_count === 0)).toHaveLength(25);
    expect(endpoint.receiver.arrivals).toHaveLength(5);
  });

  test("after a day with no worker, a receiver that is well again gets all that waited", async () => {
    const { endpoint, jumpTo, waitForDeliveries } = await openCircuit(40);
    await harness.services.db.endpoint.update({ where: { id: endpoint.id }, data: { maxConcurrency: 32 } });
    // Steps that come while the probes are under way must bury nothing either.
    endpoint.receiver.onEvent = async () => (await sweep(harness.services), sleep(100, 200));
    await jumpTo(after(harness.clock.now(), DAY + HOUR));
    await waitForDeliveries("status=succeeded", 40);
  });

  test("after a day with no worker, deliveries die only once a probe has failed", async () => {
    const { endpoint, deliveries, jumpTo, waitForDeliveries, api } = await openCircuit(40);
    await api("PATCH", endpoint.path, { max_concurrency: 32 });
    await jumpTo(after(harness.clock.now(), DAY + HOUR));
    await expect.poll(endpoint.read).toMatchObject({ consecutive_failures: 25 });

    await jumpTo((await endpoint.read()).next_probe_at);
    await waitForDeliveries("status=dead", 20);
    expect((await deliveries("status=dead")).filter(({ attempt_count }) => attempt_count === 0)).toHaveLength(
      15,
    );
    // A probe was their first attempt, from which their 24 hours count.
    expect(await deliveries("status=failed")).toHaveLength(20);
  });

  test("after a day with no worker, a circuit with nothing behind it ticks again", async () => {
    const { addEndpoint, jumpTo } = await openPipeline(harness);
    const { id, read } = await addEndpoint();
    const now = harness.clock.now();
    await harness.services.db.endpoint.update({
      where: { id },
      data: { consecutiveFailures: 5, circuitOpenedAt: now, nextProbeAt: after(now, MINUTE) },
    });
    await jumpTo(after(now, DAY));
    await expect
      .poll(async () => Date.parse((await read()).next_probe_at))
      .toBeGreaterThan(now.getTime() + DAY);
  });

  test("deleting an endpoint cancels what is unfinished", async () => {
    const { endpoint, deliveries, api } = await openCircuit(8);
    await api("DELETE", endpoint.path);
    expect((await deliveries()).map(({ status, cancel_reason }) => `${status} ${cancel_reason}`)).toEqual(
      Array(8).fill("cancelled endpoint_deleted"),
    );
  });
});

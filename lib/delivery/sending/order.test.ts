import { describe, expect, onTestFinished, test } from "vitest";
import { manyMessages, messagesBody, statusItem, textMessage } from "@/e2e/support/meta-bodies";
import {
  addWorker,
  openPipeline,
  QUEUE_BACKENDS,
  sharedHarness,
  type Pipeline,
} from "@/e2e/support/pipeline";
import type { Arrival } from "@/e2e/support/receiver";
import { DAY, MINUTE } from "@/lib/base/clock";
import { readEndpoint } from "./endpoint-state";
import { Leaser } from "./leaser";

const [ANN, BOB] = ["12025550101", "12025550102"];
const seqsOf = ({ receiver }: any, from?: string) =>
  receiver.arrivals
    .filter(({ json }: Arrival) => !from || json.wa_id === from)
    .map(({ json }: Arrival) => json.seq);
const statuses = (count: number, recipientOf: (index: number) => string) =>
  messagesBody({
    statuses: Array.from({ length: count }, (_, index) => statusItem({ recipientId: recipientOf(index) })),
  });

describe.each(QUEUE_BACKENDS)("with two workers on %s", (queue) => {
  const harness = sharedHarness({ queue, env: { POSTERN_RETRY_SCHEDULE: "50ms" } });

  test("each conversation goes one at a time and in order, through retries", async () => {
    const second = await addWorker(harness);
    onTestFinished(() => second.stop());
    const { post, addEndpoint, waitForDeliveries } = await openPipeline(harness);
    const endpoint = await addEndpoint({ ordering: "conversation" });
    const busy = new Set<string>();
    const overlaps: number[] = [];
    endpoint.receiver.onEvent = async ({ json, headers }) => {
      if (busy.has(json.wa_id)) overlaps.push(json.seq);
      busy.add(json.wa_id);
      await new Promise((resolve) => setTimeout(resolve, 5));
      busy.delete(json.wa_id);
      return json.seq % 9 === 0 && headers["x-whabuzz-attempt"] === "1" ? 500 : 200;
    };
    const people = Array.from({ length: 6 }, (_, index) => `1202555020${index}`);
    await Promise.all(
      Array.from({ length: 10 }, (_, round) =>
        post(
          round % 2 ? statuses(12, (index) => people[index % 6]!) : textMessage({ from: people[round % 6] }),
        ),
      ),
    );
    await waitForDeliveries("status=succeeded", 65);
    expect(overlaps).toEqual([]);
    for (const person of people)
      expect(seqsOf(endpoint, person)).toEqual(
        seqsOf(endpoint, person).toSorted((a: number, b: number) => a - b),
      );
  });
});

describe("a line whose front fails", () => {
  const harness = sharedHarness({ queue: "PostgreSQL" });

  /** Ann's first message fails. Two more of hers wait behind it, and Bob's has gone past. */
  async function stuck() {
    const pipeline = await openPipeline(harness);
    const endpoint = await pipeline.addEndpoint({ ordering: "conversation" });
    endpoint.receiver.onEvent = ({ json }) => (json.seq === 1 ? 500 : 200);
    for (const from of [ANN, ANN, ANN, BOB]) await pipeline.post(textMessage({ from }));
    await pipeline.waitForDeliveries("status=failed,succeeded", 2);
    const [, third, second, front] = await pipeline.deliveries();
    return {
      ...pipeline,
      endpoint,
      front,
      second,
      third,
      act: (id: string, verb: string) => pipeline.api("POST", `/v1/webhook-deliveries/${id}/${verb}`),
    };
  }

  test("says what each waits for, and goes on when the front is cancelled", async () => {
    const { endpoint, front, second, third, act, waitForDeliveries } = await stuck();
    const behind = {
      blocked_by: front.id,
      waiting_for: "line",
      attempt_count: 0,
      next_attempt_at: null,
      dies_at: null,
    };
    expect([front, second, third]).toMatchObject([{ blocked_by: null }, behind, behind]);
    expect((await act(second.id, "retry")).body.error.details).toEqual({ blocked_by: front.id });
    expect((await act(front.id, "cancel")).body).toMatchObject({
      status: "cancelled",
      cancel_reason: "requested",
    });
    await waitForDeliveries("status=succeeded", 3);
    expect(seqsOf(endpoint, ANN)).toEqual([1, 2, 3]);
    expect((await act(front.id, "cancel")).status).toBe(409);
  });

  test("goes on when the front is retried, and skips one that was cancelled behind it", async () => {
    const { endpoint, front, second, act, waitForDeliveries } = await stuck();
    await act(second.id, "cancel");
    endpoint.receiver.onEvent = 200;
    await act(front.id, "retry");
    await waitForDeliveries("status=succeeded", 3);
    expect(seqsOf(endpoint, ANN)).toEqual([1, 1, 3]);
  });

  test("is freed when order is turned off", async () => {
    const { api, endpoint, waitForDeliveries } = await stuck();
    await api("PATCH", endpoint.path, { ordering: "none" });
    await waitForDeliveries("status=succeeded", 3);
  });

  test("holds up no replay, which keeps an order of its own and holds up nothing live", async () => {
    const { api, endpoint, post, waitForDeliveries, deliveries } = await stuck();
    endpoint.receiver.onEvent = ({ json }) => (json.seq === 4 ? 500 : 200);
    await api("POST", `${endpoint.path}/replay`, { from_seq: 2 });
    await waitForDeliveries("is_replay=true&status=succeeded,failed", 3);
    expect(seqsOf(endpoint, ANN)).toEqual([1, 2, 3]);
    await post(textMessage({ from: BOB }));
    await expect
      .poll(async () => (await deliveries())[0])
      .toMatchObject({ event_seq: 5, status: "succeeded" });
  });

  test("stops the 24 hours of those behind, also while the circuit is open", async () => {
    const { post, addEndpoint, deliveries, jumpTo } = await openPipeline(harness);
    const { receiver, read } = await addEndpoint({ ordering: "conversation" });
    receiver.onEvent = 500;
    await post(textMessage({ from: ANN }));
    const oldestFirst = async () => (await deliveries()).reverse();
    for (let attempts = 1; attempts < 5; attempts++) {
      await expect.poll(oldestFirst).toMatchObject([{ attempt_count: attempts }]);
      await jumpTo((await oldestFirst())[0].next_attempt_at);
    }
    await expect.poll(read).toMatchObject({ circuit: "open" });
    for (const from of [ANN, ANN]) await post(textMessage({ from }));

    // As if the circuit had gone on ticking for a day.
    harness.clock.advance(DAY + MINUTE);
    await harness.services.db.endpoint.updateMany({
      where: { circuitOpenedAt: { not: null } },
      data: { nextProbeAt: harness.clock.now() },
    });
    await expect
      .poll(oldestFirst)
      .toMatchObject([{ status: "dead" }, { status: "failed" }, { status: "pending", waiting_for: "line" }]);
  });
});

describe("priority", () => {
  const harness = sharedHarness();

  async function sendOneAtATime(
    options: object,
    arrange: (pipeline: Pipeline, path: string) => Promise<unknown>,
    count: number,
  ) {
    const pipeline = await openPipeline(harness);
    const { receiver, path } = await pipeline.addEndpoint({ max_concurrency: 1, ...options });
    await arrange(pipeline, path);
    const worker = await addWorker(harness);
    await expect.poll(() => receiver.arrivals.length).toBeGreaterThanOrEqual(count);
    await worker.stop();
    return receiver.arrivals.map(({ json }) => json);
  }

  test("a message goes before a campaign's statuses", async () => {
    const [first] = await sendOneAtATime(
      {},
      async ({ post }) => (await post(statuses(300, () => BOB)), post(textMessage())),
      1,
    );
    expect(first.type).toBe("message.inbound");
  });

  test("a line that holds a message goes first as a whole", async () => {
    const recipientOf = (index: number) => (index >= 298 ? ANN : String(12025560000 + index));
    const sent = await sendOneAtATime(
      { ordering: "conversation", rate_limit_per_second: 20 },
      async ({ post }) => (await post(statuses(300, recipientOf)), post(textMessage({ from: ANN }))),
      60,
    );
    expect(sent.filter(({ wa_id }) => wa_id === ANN).map(({ seq }) => seq)).toEqual([299, 300, 301]);
  });

  test("under a rate limit, a flood of messages leaves the statuses their share of the sends", async () => {
    const sent = await sendOneAtATime(
      { rate_limit_per_second: 50 },
      async ({ post }) => (await post(statuses(100, () => BOB)), post(manyMessages(300))),
      100,
    );
    expect(sent.slice(0, 100).filter(({ type }) => type === "message.status").length).toBeGreaterThan(7);
  });

  test("each lower priority keeps a tenth, however few are leased at a time", async () => {
    const { post, api, addEndpoint, id: workspaceId } = await openPipeline(harness);
    await post(statuses(40, () => BOB));
    const { id: endpointId, path } = await addEndpoint();
    await api("POST", `${path}/replay`);
    await post(statuses(40, () => BOB));
    await post(manyMessages(200));
    const leaser = new Leaser(harness.services, { workspaceId, endpointId, leaseId: 1 });
    const endpoint = (await readEndpoint(harness.services.hotSql, endpointId, 1, harness.clock.now()))!;
    for (const limit of [1, 7, 50]) {
      const counts = [0, 0, 0];
      for (let leased = 0; leased < 49; leased += limit)
        for (const { priority } of (await leaser.lease(endpoint, limit, 1e9)).parcels) counts[priority]!++;
      for (const count of counts.slice(1)) expect([4, 5, 6]).toContain(count);
    }
  });
});

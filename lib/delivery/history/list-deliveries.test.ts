import { expect, test } from "vitest";
import { statusUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";

const harness = sharedHarness({ queue: "PostgreSQL" });

test("deliveries are filtered and paged, newest first", async () => {
  const { post, addEndpoint, deliveries, waitForDeliveries, api } = await openPipeline(harness);
  const good = await addEndpoint();
  const bad = await addEndpoint({ event_types: ["message.status"] });
  bad.receiver.onEvent = 404;
  await post(textMessage());
  harness.clock.advance(5);
  await post(statusUpdate());
  await waitForDeliveries("status=succeeded,failed", 3);
  const all = await deliveries();
  const found = async (filters) =>
    (await deliveries(filters))
      .map((one) => `${one.endpoint_id === good.id ? "good" : "bad"} ${one.event_seq}`)
      .sort();

  for (const [filters, expected] of [
    [`endpoint_id=${good.id.toUpperCase()}`, ["good 1", "good 2"]],
    [`event_id=${all[0].event_id}`, ["bad 2", "good 2"]],
    ["status=FAILED&status=dead", ["bad 2"]],
    ["event_type=message.inbound", ["good 1"]],
    ["http_status=404,500", ["bad 2"]],
    ["is_replay=true", []],
    [`from=${all[0].created_at}`, ["bad 2", "good 2"]],
    [`to=${all[0].created_at}`, ["good 1"]],
  ]) {
    expect(await found(filters), filters).toEqual(expected);
  }

  const { next_cursor } = (await api("GET", "/v1/webhook-deliveries?limit=2")).body;
  expect((await api("GET", `/v1/webhook-deliveries?limit=2&cursor=${next_cursor}`)).body).toMatchObject({
    data: [{ event_seq: 1 }],
    next_cursor: null,
  });
});

test("pending deliveries take their place among the others, under every filter and across pages", async () => {
  const stranger = await openPipeline(harness);
  const foreign = await stranger.addEndpoint();
  await stranger.api("PATCH", `/v1/webhooks/${foreign.id}`, { status: "disabled" });
  await stranger.post(textMessage());

  const { post, addEndpoint, deliveries, waitForDeliveries, api } = await openPipeline(harness);
  const [paused, running] = [await addEndpoint(), await addEndpoint()];
  await post(textMessage());
  await waitForDeliveries("status=succeeded", 2);
  await api("PATCH", `/v1/webhooks/${paused.id}`, { status: "disabled" });
  for (const body of [statusUpdate(), textMessage(), statusUpdate()]) {
    harness.clock.advance(5);
    await post(body);
  }
  await waitForDeliveries("status=succeeded", 5);
  await api("POST", `/v1/webhooks/${paused.id}/replay`, { from_seq: 1, to_seq: 1 });
  const all = await deliveries();
  expect(all.filter(({ status }) => status === "pending")).toHaveLength(4);

  const pageThrough = async (filters, cursor = "") => {
    const { body } = await api("GET", `/v1/webhook-deliveries?${filters}&limit=2${cursor}`);
    const rest = body.next_cursor ? await pageThrough(filters, `&cursor=${body.next_cursor}`) : [];
    return [...body.data, ...rest];
  };
  const isPending = (one) => one.status === "pending";
  const isPaused = (one) => one.endpoint_id === paused.id;
  const middle = all.find(({ event_seq }) => event_seq === 3);
  for (const [filters, matches] of [
    ["status=pending", isPending],
    ["status=pending,succeeded", () => true],
    [`endpoint_id=${paused.id}`, isPaused],
    [`endpoint_id=${paused.id},${running.id}`, () => true],
    [`endpoint_id=${running.id}&status=pending`, () => false],
    [`endpoint_id=${foreign.id}`, () => false],
    ["status=pending&http_status=200", () => false],
    ["status=pending&is_replay=true", (one) => one.is_replay],
    [
      "status=pending&event_type=message.status",
      (one) => isPending(one) && one.event_type === "message.status",
    ],
    [`status=pending&event_id=${middle.event_id}`, (one) => isPending(one) && one.event_seq === 3],
    [
      `endpoint_id=${paused.id}&to=${middle.created_at}`,
      (one) => isPaused(one) && one.created_at < middle.created_at,
    ],
    [
      `status=pending&from=${middle.created_at}`,
      (one) => isPending(one) && one.created_at >= middle.created_at,
    ],
  ] as [string, (one) => boolean][]) {
    expect(await pageThrough(filters), filters).toEqual(all.filter(matches));
  }
  const { body } = await api("POST", `/v1/webhooks/${paused.id}/replay`, {
    status: "pending",
    dry_run: true,
  });
  expect(body.queued).toBe(3);
});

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

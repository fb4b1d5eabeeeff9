import { expect, test } from "vitest";
import { CUSTOMER_WA_ID, textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { DAY, MINUTE } from "@/lib/base/clock";
import { Dispatcher } from "@/lib/delivery/sending/dispatcher";

// No worker runs, and so no purge.
const harness = sharedHarness();
const TEXT = "Only for ninety days";

async function expiredMessage() {
  const pipeline = await openPipeline(harness);
  const endpoint = await pipeline.addEndpoint();
  endpoint.receiver.onEvent = { status: 500, headers: { "x-echo": TEXT }, body: TEXT };
  await pipeline.post(textMessage({ text: TEXT }));
  const [{ id }] = await pipeline.deliveries();
  const delivery = (await pipeline.api("POST", `/v1/webhook-deliveries/${id}/replay`)).body;
  harness.clock.advance(90 * DAY + MINUTE);
  return { ...pipeline, endpoint, delivery, path: `/v1/webhook-deliveries/${delivery.id}` };
}

test("reads show only the stub from the moment the window has passed", async () => {
  const { api, delivery, path } = await expiredMessage();
  for (const read of ["/v1/events", `/v1/events/${delivery.event_id}`, path]) {
    const { status, text } = await api("GET", read);
    expect(status).toBe(200);
    expect(text).toContain(delivery.event_id);
    expect(text).not.toMatch(new RegExp(`${TEXT}|${CUSTOMER_WA_ID}|wamid\\.`));
  }
  for (const filter of ["wa_id", "q"])
    expect((await api("GET", `/v1/events?${filter}=${CUSTOMER_WA_ID}`)).body.data).toEqual([]);
  for (const refusal of [await api("GET", `${path}/body`), await api("POST", `${path}/replay`)])
    expect(refusal).toMatchObject({
      status: 404,
      body: { error: { details: { reason: "payload_expired" } } },
    });
});

test("a worker cancels an expired delivery rather than send it", async () => {
  const { endpoint, deliveries } = await expiredMessage();
  const dispatcher = new Dispatcher(harness.services);
  await dispatcher.drain(endpoint.id);
  await dispatcher.stop();

  expect(await deliveries()).toMatchObject([
    { cancel_reason: "payload_expired" },
    { cancel_reason: "payload_expired" },
  ]);
  expect(endpoint.receiver.arrivals).toHaveLength(1);
});

test("since is refused when it has expired or lies past the end, with the seq to use", async () => {
  const { api, post } = await expiredMessage();
  await post(textMessage());

  expect(await api("GET", "/v1/events?since=0")).toMatchObject({
    status: 404,
    body: { error: { details: { since: 1 } } },
  });
  expect(await api("GET", "/v1/events?since=3")).toMatchObject({
    status: 422,
    body: { error: { details: { since: 2 } } },
  });
  expect((await api("GET", "/v1/events?since=1")).body.data).toMatchObject([{ seq: 2 }]);
  expect((await api("GET", "/v1/events?since=2")).body.data).toEqual([]);
});

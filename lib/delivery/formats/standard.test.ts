import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { expect, test } from "vitest";
import { textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import type { Arrival } from "@/e2e/support/receiver";

// The library checks the timestamp against real time, so no test here moves the clock.
const harness = sharedHarness({ queue: "PostgreSQL", env: { POSTERN_RETRY_SCHEDULE: "100ms" } });

const verify = (secret: string, { text, headers }: Arrival): any =>
  new Webhook(secret).verify(text, headers as Record<string, string>);

test("standardwebhooks accepts the ping, a delivery, its retry and replay under the same id, and a test", async () => {
  const { api, post, addEndpoint, deliveryThat } = await openPipeline(harness);
  const { receiver, secret, path } = await addEndpoint({ format: "Standard" });
  receiver.onEvent = () => (receiver.arrivals.length === 1 ? 500 : 200);
  await post(textMessage({ text: "Grüße 🙂" }));
  const { id, event_id, attempts } = await deliveryThat({ status: "succeeded" });
  await api("POST", `/v1/webhook-deliveries/${id}/replay`);
  await api("POST", `${path}/test`, {});

  const [first, retry, replay, tested] = receiver.arrivals as [Arrival, Arrival, Arrival, Arrival];
  expect(verify(secret, receiver.pings[0]!).type).toBe("webhook.verify");
  for (const arrival of [first, retry, replay])
    expect([verify(secret, arrival).id, arrival.headers["webhook-id"]]).toEqual([event_id, event_id]);
  expect(verify(secret, tested).test).toBe(true);
  expect(attempts[1].request_headers["webhook-signature"]).toBe(retry.headers["webhook-signature"]);
  expect(first.headers).not.toHaveProperty("x-whabuzz-signature");
});

test("both secrets verify during a rotation's overlap, and only the new one without it", async () => {
  const { api, addEndpoint } = await openPipeline(harness);
  const { receiver, secret: first, path } = await addEndpoint({ format: "standard" });
  const rotate = async (overlap_hours: number) => {
    const { body } = await api("POST", `${path}/rotate-secret`, { overlap_hours });
    await api("POST", `${path}/test`, {});
    return body.secret;
  };
  const [second, third] = [await rotate(1), await rotate(0)];
  const [during, after] = receiver.arrivals as [Arrival, Arrival];
  expect([verify(first, during), verify(second, during), verify(third, after)]).toHaveLength(3);
  expect(() => verify(second, after)).toThrow();
});

test("a secret that is not plain base64 is refused, and a change of format replaces one", async () => {
  const { api, post, addEndpoint, deliveryThat } = await openPipeline(harness);
  const { receiver, path, url } = await addEndpoint({ secret: "not base64!" });
  const refused = await api("POST", "/v1/webhooks", { url, format: "standard", secret: "not base64!" });
  expect(refused.body.error.details.fields).toMatchObject([{ path: "secret" }]);
  await post(textMessage());
  const { id } = await deliveryThat({ status: "succeeded" });

  const { secret } = (await api("PATCH", path, { format: "standard" })).body;
  await api("POST", `${path}/test`, {});
  expect(verify(secret, receiver.arrivals[1]!).test).toBe(true);
  expect((await api("PATCH", path, { format: "meta" })).body).not.toHaveProperty("secret");
  expect((await api("GET", `/v1/webhook-deliveries/${id}/body?attempt=1`)).text).toBe(
    receiver.arrivals[0]!.text,
  );
});

test.each([24, 25, 26, 64])(
  "a secret of %i bytes, as the specification allows, signs what the library accepts",
  async (bytes) => {
    const { api, addEndpoint } = await openPipeline(harness);
    const secret = `whsec_${Buffer.alloc(bytes, 0xfb).toString("base64")}`;
    const { receiver, path } = await addEndpoint({ format: "standard", secret });
    await api("POST", `${path}/test`, {});
    expect(verify(secret, receiver.arrivals[0]!).test).toBe(true);
  },
);

test("a change to standard can keep the old signature for a while, and a rotation ends that", async () => {
  const { api, addEndpoint } = await openPipeline(harness);
  const { receiver, secret: old, path } = await addEndpoint({ secret: "not-base64-at-all" });
  expect((await api("PATCH", path, { format: "cosend", overlap_hours: 1 })).status).toBe(422);
  const { secret } = (await api("PATCH", path, { format: "standard", overlap_hours: 1 })).body;
  await api("PATCH", path, { description: "Another change" });
  await api("POST", `${path}/test`, {});
  await api("POST", `${path}/rotate-secret`, {});
  await api("POST", `${path}/test`, {});

  const [during, later] = receiver.arrivals as [Arrival, Arrival];
  expect(verify(secret, during).test).toBe(true);
  expect(
    Stripe.webhooks.signature!.verifyHeader(during.text, during.headers["x-whabuzz-signature"]!, old),
  ).toBe(true);
  expect(later.headers).not.toHaveProperty("x-whabuzz-signature");
  expect(verify(secret, later).test).toBe(true);
});

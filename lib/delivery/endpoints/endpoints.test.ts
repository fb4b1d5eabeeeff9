import Stripe from "stripe";
import { expect, test } from "vitest";
import { textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";

const harness = sharedHarness();

test("a new endpoint is pinged, becomes active, and shows its secret once", async () => {
  const { addEndpoint, api, id: workspaceId } = await openPipeline(harness);
  const { receiver, secret, id, path, status, event_types } = await addEndpoint({
    headers: { Authorization: "Bearer hush" },
  });
  expect({ status, event_types }).toEqual({ status: "active", event_types: ["*"] });
  expect(secret).toMatch(/^whsec_[\w-]{43}$/);
  expect(receiver.pings[0].json).toEqual({
    type: "webhook.verify",
    challenge: expect.stringMatching(/^[0-9a-f]{32}$/),
    endpoint_id: id,
    created_at: expect.any(String),
  });
  const { headers, text } = receiver.pings[0];
  expect(() => Stripe.webhooks.constructEvent(text, headers["x-whabuzz-signature"], secret)).not.toThrow();

  const stored = await harness.services.db.$queryRaw`
    SELECT e::text FROM endpoints e UNION ALL SELECT a::text FROM audit_entries a WHERE workspace_id = ${workspaceId}::uuid`;
  const shown = (await api("GET", path)).text + (await api("GET", "/v1/webhooks")).text;
  expect(shown + JSON.stringify(stored)).not.toMatch(new RegExp(`${secret}|hush`));
});

test.each([
  ["text with space around it", (challenge) => ({ status: 200, body: `\r\n ${challenge}\n` }), 201],
  ["JSON", (challenge) => ({ status: 202, body: JSON.stringify({ challenge }) }), 201],
  ["something else", () => ({ status: 200, body: "OK" }), 422],
  ["the challenge under a 500", (challenge) => ({ status: 500, body: challenge }), 422],
])("a ping answered with %s", async (_, answer, expected) => {
  const { addReceiver, api } = await openPipeline(harness);
  const receiver = await addReceiver();
  receiver.onPing = ({ json }) => answer(json.challenge);
  expect((await api("POST", "/v1/webhooks", { url: ` ${receiver.url} ` })).status).toBe(expected);
});

test("a failed first ping still gives the secret, and only a ping makes the endpoint collect", async () => {
  const { addReceiver, api, post, deliveries } = await openPipeline(harness);
  const receiver = await addReceiver();
  const echo = receiver.onPing;
  receiver.onPing = { status: 401, body: "who are you?" };
  const { error } = (await api("POST", "/v1/webhooks", { url: receiver.url })).body;
  expect(error).toMatchObject({
    code: "webhook_verify_failed",
    details: { http_status: 401, body_excerpt: "who are you?", secret: expect.stringMatching(/^whsec_/) },
  });
  const path = `/v1/webhooks/${error.details.endpoint_id}`;
  expect((await api("PATCH", path, { status: "active" })).body.status).toBe("pending_verification");
  expect((await api("POST", `${path}/verify`)).body.error.details).not.toHaveProperty("secret");
  await post(textMessage());

  receiver.onPing = echo;
  expect((await api("POST", `${path}/verify`)).body.status).toBe("active");
  await post(textMessage());
  expect(await deliveries()).toMatchObject([{ event_seq: 2 }]);

  receiver.onPing = 500;
  expect((await api("POST", `${path}/verify`)).status).toBe(422);
  expect((await api("GET", path)).body.status).toBe("active");
});

test("a changed URL is pinged at once, so deliveries go on", async () => {
  const { addEndpoint, addReceiver, api } = await openPipeline(harness);
  const { path } = await addEndpoint();
  const { url, pings } = await addReceiver();
  expect((await api("PATCH", path, { url })).body).toMatchObject({
    url,
    status: "active",
    last_verification: { succeeded: true },
  });
  await api("PATCH", path, { url, status: "active", description: "Nothing to verify" });
  expect(pings).toHaveLength(1);
});

test("a changed URL that fails its ping says why and collects, until a resume pings it again", async () => {
  const { addEndpoint, addReceiver, api, post, deliveries } = await openPipeline(harness);
  const { path } = await addEndpoint();
  const receiver = await addReceiver();
  const echo = receiver.onPing;
  receiver.onPing = 404;
  expect((await api("PATCH", path, { url: receiver.url })).body).toMatchObject({
    url: receiver.url,
    status: "pending_verification",
    last_verification: { succeeded: false, http_status: 404 },
  });
  await post(textMessage());
  expect(await deliveries()).toMatchObject([{ status: "pending", waiting_for: "verification" }]);

  receiver.onPing = echo;
  expect((await api("PATCH", path, { status: "active" })).body.status).toBe("active");
});

test("concurrent creates stop at the limit", async () => {
  const { addReceiver, api } = await openPipeline(harness);
  const { url } = await addReceiver();
  const answers = await Promise.all(Array.from({ length: 14 }, () => api("POST", "/v1/webhooks", { url })));
  expect(answers.map(({ body }) => body.error?.code ?? "created").sort()).toEqual([
    ...Array(10).fill("created"),
    ...Array(4).fill("limit_reached"),
  ]);
});

test("every bad field is named at once, and a mistyped event type gets the nearest match", async () => {
  const { api } = await openPipeline(harness);
  const { error } = (
    await api("POST", "/v1/webhooks", {
      url: "ftp://example.test",
      event_types: ["message.inbuond"],
      headers: { "X-Two": "a\r\nb", Host: "x" },
      max_concurrency: 0,
    })
  ).body;
  expect(error.details.fields.map(({ path }) => path).sort()).toEqual([
    "event_types.0",
    "headers.Host",
    "headers.X-Two",
    "max_concurrency",
    "url",
  ]);
  expect(error.message).toContain("message.inbound");
});

test("a test send is signed and marked, and stays outside the log", async () => {
  const { addEndpoint, api, events } = await openPipeline(harness);
  const { path, receiver, read } = await addEndpoint();
  receiver.onEvent = { status: 418, body: "teapot" };
  const { body } = await api("POST", `${path}/test`, { event_type: " Message.Status " });
  expect(body).toMatchObject({ succeeded: false, http_status: 418, body_excerpt: "teapot" });
  expect(receiver.arrivals[0].json).toMatchObject({ type: "message.status", test: true });
  expect(receiver.arrivals[0].headers).toHaveProperty("x-whabuzz-signature");
  expect(await events()).toEqual([]);
  expect((await read()).consecutive_failures).toBe(0);
});

test("message.received, as the cosend format names it, is taken for message.inbound", async () => {
  const { addEndpoint, api, post, deliveries } = await openPipeline(harness);
  const { event_types, path } = await addEndpoint({ format: "cosend", event_types: ["Message.Received"] });
  expect(event_types).toEqual(["message.inbound"]);
  await post(textMessage());
  expect(await deliveries("event_type=message.received")).toHaveLength(1);
  expect((await api("POST", `${path}/test`, { event_type: "message.received" })).body.succeeded).toBe(true);
});

test("a mask under a new name is refused, rather than sent as the value", async () => {
  const { api, addEndpoint } = await openPipeline(harness);
  const { path, read } = await addEndpoint({ headers: { "X-Token": "t0ken" } });
  const { body } = await api("PATCH", path, { headers: { "X-Key": "********" } });
  expect(body.error.details.fields).toMatchObject([{ path: "headers.X-Key" }]);
  expect(Object.keys((await read()).headers)).toEqual(["X-Token"]);
});

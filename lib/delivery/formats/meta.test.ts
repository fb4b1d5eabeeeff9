import { expect, test } from "vitest";
import { WhatsAppAPI } from "whatsapp-api-js";
import {
  bodyOf,
  contactItem,
  messageItem,
  numberValue,
  statusItem,
  templateUpdate,
  textMessage,
  WABA_ID,
} from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness, type Pipeline } from "@/e2e/support/pipeline";
import { signAsMeta } from "@/lib/base/signing/meta-signature";
import { raiseEvents } from "@/lib/ingest/commit/commit";
import { raisedFact } from "@/lib/log/events/raised-fact";

const harness = sharedHarness({ queue: "PostgreSQL" });
const secret = "the-meta-app-secret";
const options = { format: "meta", secret, verify_token: "my token" };

/** A bot as its library's authors meant it to be written. It only listens, and so never calls Meta. */
async function addBot({ addReceiver }: Pipeline) {
  const bot = new WhatsAppAPI({
    token: "unused",
    appSecret: secret,
    webhookVerifyToken: "my token",
    v: "v25.0",
  });
  const heard: unknown[] = [];
  bot.on.message = ({ message, name }) =>
    void heard.push([name, message.type === "text" && message.text.body]);
  bot.on.status = ({ status }) => void heard.push(status);
  const receiver = await addReceiver();
  receiver.onPing = async ({ path }) => {
    try {
      return {
        status: 200,
        body: bot.get(Object.fromEntries(new URL(path, receiver.url).searchParams) as any),
      };
    } catch {
      return 403;
    }
  };
  receiver.onEvent = ({ json, text, headers }) =>
    bot.post(json, text, String(headers["x-hub-signature-256"])).then(
      () => 200,
      () => 401,
    );
  return { receiver, heard };
}

async function raiseOwnEvent(workspaceId: string) {
  const { services } = harness;
  const facts = [raisedFact("usage.daily", {})];
  await services.hotSql.transaction((sql) => raiseEvents(services, sql, workspaceId, facts));
}

test("whatsapp-api-js passes the handshake, and verifies and understands each event of a batch", async () => {
  const pipeline = await openPipeline(harness);
  const { api, post, waitForDeliveries } = pipeline;
  const { receiver, heard } = await addBot(pipeline);
  const refused = await api("POST", "/v1/webhooks", { ...options, url: receiver.url, verify_token: "wrong" });
  expect(refused.body.error).toMatchObject({ code: "webhook_verify_failed", details: { http_status: 403 } });
  const path = `/v1/webhooks/${refused.body.error.details.endpoint_id}`;
  await api("PATCH", path, { verify_token: "my token" });
  expect((await api("POST", `${path}/verify`)).body.status).toBe("active");

  const [zoe, li] = [
    { from: "1", name: "Zoë", text: "a/b \\/ 🙂" },
    { from: "2", name: "李", text: "hi" },
  ];
  const members = {
    contacts: [li, zoe].map(contactItem),
    messages: [zoe, li].map(messageItem),
    statuses: [statusItem()],
  };
  await post(bodyOf({ id: WABA_ID, changes: [{ field: "messages", value: numberValue(members) }] }));
  await waitForDeliveries("status=succeeded", 3);
  expect(heard).toEqual(expect.arrayContaining([["Zoë", zoe.text], ["李", "hi"], "delivered"]));
  expect(heard).toHaveLength(3);

  expect((await api("POST", `${path}/test`, {})).body.http_status).toBe(200);
  expect(receiver.arrivals.at(-1)!.json.test).toBe(true);
  expect((await api("POST", `${path}/test`, { event_type: "usage.daily" })).status).toBe(422);
});

test.each([`${JSON.stringify(JSON.parse(textMessage()), null, 3)}\r\n`, '{"not":"from WhatsApp"}'])(
  "a POST that held nothing else goes out as Meta's very bytes, on a retry, on a replay and in the inspector (%#)",
  async (body) => {
    const { api, post, addEndpoint, deliveryThat, jumpTo } = await openPipeline(harness);
    const { receiver } = await addEndpoint({ ...options, include_raw: false });
    receiver.onEvent = () => (receiver.arrivals.length === 1 ? 500 : 200);
    await post(body);
    await jumpTo((await deliveryThat({ status: "failed" })).next_attempt_at);
    const { id, attempts } = await deliveryThat({ status: "succeeded" });

    await api("POST", `/v1/webhook-deliveries/${id}/replay`);
    expect(receiver.arrivals.map(({ text }) => text)).toEqual([body, body, body]);
    expect((await api("GET", `/v1/webhook-deliveries/${id}/body?attempt=1`)).text).toBe(body);
    expect(attempts[0].request_headers["X-Hub-Signature-256"]).toBe(signAsMeta(secret, body));
  },
);

test("an endpoint limited to a number sees nothing of the others in the same POST", async () => {
  const { post, addEndpoint, deliveryThat } = await openPipeline(harness);
  const { receiver } = await addEndpoint({ ...options, phone_number_ids: ["1"], include_raw: true });
  const [mine, theirs] = ["1", "2"].map((id) => ({
    field: "messages",
    value: numberValue({ messages: [messageItem()] }, id),
  }));
  await post(
    bodyOf(
      { id: WABA_ID, time: 7, stray: "theirs", changes: [theirs, mine] },
      { id: "9", changes: [theirs] },
    ),
  );
  await deliveryThat({ status: "succeeded" });
  expect(receiver.arrivals.map(({ json }) => json)).toEqual([
    JSON.parse(bodyOf({ id: WABA_ID, time: 7, changes: [mine] })),
  ]);
});

test("an event whose POST has been erased is rebuilt from its data, long numbers intact", async () => {
  const { id, api, post, addEndpoint, deliveryThat } = await openPipeline(harness);
  const { receiver, path } = await addEndpoint(options);
  await api("PATCH", path, { status: "disabled" });
  await post(templateUpdate({ templateId: 1 }).replace('_id":1,', '_id":123456789012345678,'));
  await harness.services.db.event.updateMany({
    where: { workspaceId: id },
    data: { raw: null, rawSize: null },
  });
  await api("PATCH", path, { status: "active" });
  await deliveryThat({ status: "succeeded" });
  const [{ json, text }] = receiver.arrivals as [any];
  expect(json.entry).toMatchObject([{ id: WABA_ID, changes: [{ field: "message_template_status_update" }] }]);
  expect(text).toContain("123456789012345678");
});

test("events that Postern raises are not sent, even those collected under an earlier format", async () => {
  const { id, api, events, addEndpoint, deliveryThat, deliveries } = await openPipeline(harness);
  const { receiver, path } = await addEndpoint();
  await api("PATCH", path, { status: "disabled" });
  await raiseOwnEvent(id);
  await api("PATCH", path, { status: "active", format: "meta" });
  await deliveryThat({ status: "cancelled", cancel_reason: "not_in_format" });
  await raiseOwnEvent(id);
  const { body } = await api("GET", `/v1/events/${(await events())[1].id}`);
  expect(body.skipped_endpoints).toMatchObject([{ reason: "not_in_format" }]);
  expect([(await deliveries()).length, receiver.arrivals]).toEqual([1, []]);
});

test("during a rotation the new secret signs Meta's header, and the old one a header of its own", async () => {
  const { api, addEndpoint } = await openPipeline(harness);
  const { receiver, path } = await addEndpoint(options);
  const { body } = await api("POST", `${path}/rotate-secret`, {});
  await api("POST", `${path}/test`, {});
  const { headers, text } = receiver.arrivals[0]!;
  expect(headers).toMatchObject({
    "x-hub-signature-256": signAsMeta(body.secret, text),
    "x-hub-signature-256-previous": signAsMeta(secret, text),
  });
});

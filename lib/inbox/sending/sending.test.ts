import { expect, it } from "vitest";
import { openWindow } from "@/cli/demo/meta-stand-in/windows";
import { TEMPLATES } from "@/cli/demo/templates";
import { openAccount, reachableHarness } from "@/e2e/support/connected";
import { statusUpdate, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { handleApiRequest } from "@/lib/api/handlers/handle-request";
import { Graph } from "@/lib/base/graph/graph";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { followLogs } from "@/lib/log/follow/follow-logs";

const harness = reachableHarness({ env: { POSTERN_GRAPH_TIMEOUT: "2s" } });
const HELLO = { to: "+1 202-555-0142", type: "text", text: { body: "Hello" } };

async function openShop() {
  const shop = await openAccount(harness);
  const number = await shop.addNumber();
  openWindow(number, "12025550142");
  return {
    ...shop,
    number,
    send: (body: object = HELLO, key?: string) =>
      shop.api("POST", "/v1/messages", { from: number.id, ...body }, key ? { "idempotency-key": key } : {}),
    sent: () => harness.graph.sent.filter(({ phoneNumberId }) => phoneNumberId === number.id),
    getMedia(path: string, more = {}) {
      const headers = { authorization: `Bearer ${shop.key}`, ...more };
      return handleApiRequest(
        harness.services,
        new Request(`${harness.services.config.publicUrl}/v1/media/${path}`, { headers }),
      );
    },
  };
}

it("sends Meta's own body once under a key, raises message.outbound, and joins the statuses to it", async () => {
  const { api, send, sent, post, number, events } = await openShop();
  const { status, body } = await send(HELLO, "once");
  expect(status).toBe(201);
  expect((await send(HELLO, "once")).body).toEqual(body);
  expect(sent()).toMatchObject([{ wamid: body.wamid, body: { messaging_product: "whatsapp", ...HELLO } }]);
  expect(sent()[0].body).not.toHaveProperty("from");
  expect((await events()).filter(({ type }) => type === "message.outbound")).toMatchObject([
    {
      id: body.event_id,
      dedupe_key: `out:${body.event_id}`,
      wa_id: "12025550142",
      raw: null,
      data: { request: HELLO },
    },
  ]);

  await post(statusUpdate({ ...number.to, id: body.wamid, status: "read" }));
  await followLogs(harness.services, inboxFollower);
  expect((await api("GET", "/v1/messages")).body.data).toMatchObject([
    { id: body.id, origin: "api", text: "Hello", status: "read" },
  ]);
});

it("puts a user id where Meta delivers to it", async () => {
  const { send, sent } = await openShop();
  await send({ ...HELLO, to: " US.13490 " });
  expect(sent()[0].body.recipient).toBe("US.13490");
  expect(sent()[0].body).not.toHaveProperty("to");
});

it("does not take a user id for the addressee's when Meta went by the phone number beside it", async () => {
  const { send, events } = await openShop();
  await send({ ...HELLO, recipient: "US.13490" });
  expect((await events()).filter(({ type }) => type === "message.outbound")).toMatchObject([
    { wa_id: "12025550142", user_id: null },
  ]);
});

it("shows a reply after 24 hours as failed, once Meta has accepted it and then said so", async () => {
  const { api, app, send, number } = await openShop();
  const [from, timestamp] = ["12025550143", Math.floor(Date.now() / 1000) - 25 * 3600];
  await harness.graph.deliver(app, textMessage({ ...number.to, from, timestamp }));
  const { status, body } = await send({ ...HELLO, to: from });
  expect(status).toBe(201);
  await expect
    .poll(async () => {
      await followLogs(harness.services, inboxFollower);
      return (await api("GET", `/v1/messages/${body.id}`)).body;
    })
    .toMatchObject({ origin: "api", text: "Hello", status: "failed", errors: [{ code: 131047 }] });
});

it("says which of a template's values Meta refuses", async () => {
  const { send, account } = await openShop();
  account.templates.push(...TEMPLATES);
  const parameters = ["Ada", "44\n17"].map((text) => ({ type: "text", text }));
  const template = {
    name: "order_update",
    language: { code: "en_US" },
    components: [{ type: "body", parameters }],
  };
  expect((await send({ to: HELLO.to, type: "template", template })).body.error).toMatchObject({
    message: expect.stringMatching(/^A template parameter is not allowed.*body: /),
    details: { meta_code: 132018, safe_to_retry: true },
  });
});

const orderUpdate = {
  to: HELLO.to,
  type: "template",
  template: {
    name: "order_update",
    language: { code: "en_US" },
    components: [{ type: "body", parameters: ["Ada", 4417].map((text) => ({ type: "text", text })) }],
  },
};

it("keeps a template's words as they were sent, and asks Meta for them again only after a change", async () => {
  const { api, send, post, account } = await openShop();
  account.templates.push(...structuredClone(TEMPLATES));
  const sent = [await send(orderUpdate), await send(orderUpdate)];
  account.templates[0].components = [{ type: "BODY", text: "{{2}} has left, {{1}}." }];
  await post(templateUpdate({ wabaId: account.id }));
  sent.push(await send(orderUpdate));
  account.templates.length = 0;

  await followLogs(harness.services, inboxFollower);
  const messages = await Promise.all(sent.map(({ body }) => api("GET", `/v1/messages/${body.id}`)));
  const first = "Hello Ada, your order 4417 is on its way.";
  expect(messages.map(({ body }) => body.template.body)).toEqual([first, first, "4417 has left, Ada."]);
  expect(harness.graph.calls.filter(({ path }) => path === `/${account.id}/message_templates`)).toHaveLength(
    2,
  );
});

it("sends a template whose words Meta will not list", async () => {
  const { api, send, account } = await openShop();
  account.templates.push(...TEMPLATES);
  harness.graph.fail(`GET /${account.id}/message_templates`, { code: 200, status: 403 });
  const { body } = await send(orderUpdate);
  await followLogs(harness.services, inboxFollower);
  expect((await api("GET", `/v1/messages/${body.id}`)).body).toMatchObject({
    type: "template",
    template: null,
  });
});

it.each(["hang", "drop"] as const)(
  "reports an unknown outcome when Meta's answer is lost (%s), and does not ask again",
  async (fault) => {
    const { send, number } = await openShop();
    const path = `/${number.id}/messages`;
    harness.graph.fail(`POST ${path}`, fault);
    for (const { status, body } of [await send(HELLO, "k"), await send(HELLO, "k")]) {
      expect([status, body.error.details.outcome]).toEqual([502, "unknown"]);
      expect(body.error.message).toContain("outcome is unknown");
    }
    expect(harness.graph.calls.filter((call) => call.path === path)).toHaveLength(1);
  },
);

it("explains a refusal, after which the key can be used again", async () => {
  const { send, sent, number } = await openShop();
  harness.graph.fail(`POST /${number.id}/messages`, { code: 132001, status: 400 });
  expect((await send(HELLO, "k")).body.error.message).toContain("The template was not found");
  expect((await send(HELLO, "k")).status).toBe(201);
  expect(sent()).toHaveLength(1);
});

it("advises a number's other spelling when it is not on a test number's list", async () => {
  const { send, sent, number } = await openShop();
  harness.graph.fail(`POST /${number.id}/messages`, { code: 131030, status: 400 });
  const request = { ...HELLO, to: "+52 1 33 5501 0102" };
  expect((await send(request)).body.error.message).toContain("+523355010102");
  await send(request);
  expect(sent()).toMatchObject([{ body: { to: request.to } }]);
});

it("refuses a direct number, another workspace's number and a body with no addressee", async () => {
  const [{ send, addDirectNumber }, other] = [await openShop(), await openShop()];
  const before = harness.graph.sent.length;
  expect((await send({ ...HELLO, from: (await addDirectNumber()).id })).body.error).toMatchObject({
    code: "conflict",
    details: { reason: "number_is_direct" },
  });
  expect((await send({ ...HELLO, from: other.number.id })).body.error.details.fields).toMatchObject([
    { path: "from" },
  ]);
  expect((await send({ type: "text" })).body.error.details.fields).toMatchObject([{ path: "to" }]);
  expect(harness.graph.sent).toHaveLength(before);
});

it("lists an account's approved templates", async () => {
  const { api, account, number } = await openShop();
  const template = {
    name: "order",
    language: "en",
    category: "UTILITY",
    components: [{ type: "BODY", text: "{{1}}" }],
  };
  account.templates.push(
    { ...template, status: "APPROVED" },
    { ...template, name: "promo", status: "REJECTED" },
  );
  expect((await api("GET", `/v1/templates?phone_number_id=${number.id}`)).body.data).toEqual([template]);
});

it.each([
  ["image/png", "image/png", "inline"],
  ["audio/ogg; codecs=opus", "audio/ogg", "inline"],
  ["application/pdf", "application/pdf", "attachment"],
  ["text/html", "application/octet-stream", "attachment"],
  ["image/svg+xml", "application/octet-stream", "attachment"],
])("streams a file of type %s as %s, %s", async (mimeType, type, disposition) => {
  const { getMedia } = await openShop();
  const bytes = Buffer.alloc(300_000, "<p>\xff", "latin1");
  const response = await getMedia(harness.graph.addMedia(bytes, mimeType));
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-type": type,
    "content-disposition": disposition,
    "content-security-policy": "default-src 'none'; sandbox",
    "x-content-type-options": "nosniff",
  });
  expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
});

it.each([
  ["bytes=0-1", 206, 0, 1],
  ["bytes=100000-200000", 206, 100_000, 200_000],
  ["Bytes=299990-", 206, 299_990, 299_999],
  ["bytes=-10", 206, 299_990, 299_999],
  ["bytes=5-999999", 206, 5, 299_999],
  ["bytes=0-1,5-6", 200, 0, 299_999],
  ["bytes=9-2", 200, 0, 299_999],
  ["bytes=300000-", 416, 0, -1],
])("answers Range: %s with %i", async (range, status, first, last) => {
  const { getMedia } = await openShop();
  const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 251));
  const response = await getMedia(harness.graph.addMedia(bytes, "audio/ogg"), { range });
  const contentRange = { 200: null, 206: `bytes ${first}-${last}/300000`, 416: "bytes */300000" }[status];
  expect([response.status, response.headers.get("content-range")]).toEqual([status, contentRange]);
  expect(response.headers.get("content-length")).toBe(String(last + 1 - first));
  expect(Buffer.from(await response.arrayBuffer()).equals(bytes.subarray(first, last + 1))).toBe(true);
});

it("finds no file for an unknown id, for what is not a file, or through another workspace's token", async () => {
  const [{ getMedia, number }, other] = [await openShop(), await openShop()];
  const id = harness.graph.addMedia(Buffer.from("x"), "image/png");
  for (const path of ["404", "me", number.id]) expect((await getMedia(path)).status, path).toBe(404);
  expect((await getMedia(`${id}?phone_number_id=${other.number.id}`)).status).toBe(422);
  expect((await (await harness.addWorkspace()).api("GET", `/v1/media/${id}`)).status).toBe(404);
});

it("does not take the token to an address that is not Meta's", async () => {
  const receiver = await (await openShop()).addReceiver();
  const graph = new Graph(
    harness.services.outbound.trusted,
    harness.services.config.graph,
    "token",
    "secret",
  );
  for (const url of [receiver.url, receiver.url.replace("http", "https")])
    await expect(graph.download(url)).rejects.toThrow("not one of Meta's");
  expect(receiver.arrivals).toEqual([]);
});

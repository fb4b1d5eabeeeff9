import { expect, test } from "vitest";
import { openAgency } from "@/e2e/support/agency";
import { reachableHarness } from "@/e2e/support/connected";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { bodyOf, textMessage, together } from "@/e2e/support/meta-bodies";
import { lockHead } from "@/lib/log/store/head";

const harness = reachableHarness();
const textsOf = (events) => events.map(({ data }) => data.message.text.body);

test("one POST commits to each log with only its own parts, and a retry adds nothing", async () => {
  const agency = await openAgency(harness);
  const [one, two] = [await agency.addClient(), await agency.addClient()];
  const body = together(
    textMessage({ ...one.to, text: "for-one" }),
    textMessage({ ...two.to, text: "for-two" }),
    textMessage({ text: "for-nobody" }),
    textMessage({ ...one.to, text: "for-one again" }),
  );
  expect([await agency.post(body), await agency.post(body)]).toEqual([200, 200]);

  const logs = [await one.events(), await two.events(), await agency.events()];
  expect(logs.map(textsOf)).toEqual([["for-one", "for-one again"], ["for-two"], ["for-nobody"]]);
  expect(logs.map((events) => events.map(({ seq }) => seq))).toEqual([[1, 2], [1], [1]]);
  expect(logs.map((events) => [...new Set(JSON.stringify(events).match(/for-\w+/g))])).toEqual([
    ["for-one"],
    ["for-two"],
    ["for-nobody"],
  ]);
  expect((await two.api("GET", "/v1/connections")).body.data).toMatchObject([
    { phone_number_id: two.number.id },
  ]);
  expect((await agency.api("GET", `/v1/sources/${agency.source.id}`)).body.last_event_at).not.toBeNull();

  const alone = textMessage(two.to);
  await agency.post(alone);
  expect((await two.api("GET", "/v1/events?since=1")).text).toContain(alone);
});

test("a client whose log is held delays no other, and Meta gets 200 only when all have committed", async () => {
  const agency = await openAgency(harness);
  const [held, free] = [await agency.addClient(), await agency.addClient()];
  let posting;
  let answered = false;
  await harness.services.db.$transaction(async (transaction) => {
    await lockHead(transaction, held.id);
    posting = agency
      .post(together(textMessage(held.to), textMessage(free.to)))
      .finally(() => (answered = true));
    await expect.poll(free.events).toHaveLength(1);
    expect(await agency.post(textMessage(free.to))).toBe(200);
    expect(answered).toBe(false);
  });
  expect(await posting).toBe(200);
  expect([(await held.events()).length, (await free.events()).length]).toEqual([1, 2]);
});

test("a move is in force at once in a process that has not heard of it", async () => {
  const agency = await openAgency(harness);
  const other = harness.addServices();
  const [one, two] = [await agency.addClient(), await agency.addClient()];
  const { to } = one;
  const say = (text: string) =>
    agency.post(together(textMessage({ ...to, text }), textMessage({ ...two.to, text: "own" })), other);

  await say("first");
  const taken = await agency.api("PATCH", two.path, { waba_ids: [two.account.id, to.wabaId] });
  expect(taken.body.error).toMatchObject({ code: "conflict", details: { client_id: one.id } });
  await agency.api("PATCH", one.path, { waba_ids: [] });
  await say("second");
  await agency.api("PATCH", two.path, { waba_ids: [two.account.id, to.wabaId] });
  await say("third");
  await agency.api("DELETE", two.path);
  await say("fourth");

  expect(textsOf(await one.events())).toEqual(["first"]);
  expect(textsOf(await agency.events())).toEqual(["second", "fourth", "own"]);
  expect(await harness.services.db.event.count({ where: { workspaceId: two.id } })).toBe(4);
  expect(
    await harness.services.db.repeat.count({ where: { workspaceId: { in: [agency.id, two.id] } } }),
  ).toBe(0);
  expect((await one.api("POST", "/v1/messages", { from: to.phoneNumberId, to: "1" })).status).toBe(422);
});

test("a direct number keeps its promise through a move, inside a client, and after the client's end", async () => {
  const agency = await openAgency(harness);
  const direct = await agency.addDirectNumber();
  const sibling = await agency.addClient();
  const client = await agency.addClient({ waba_ids: [agency.account.id] });
  expect((await client.api("GET", direct.path)).body.mode).toBe("direct");

  const mixed = () =>
    together(
      textMessage({ ...direct.to, text: "never-stored" }),
      textMessage({ ...sibling.to, text: "sibling" }),
    );
  expect(await agency.post(mixed())).toBe(200);
  expect(direct.receiver.arrivals.map(({ text }) => text.match(/never-stored|sibling/g))).toEqual([
    ["never-stored"],
  ]);
  expect(await agency.post("never-stored, and no JSON")).toBe(503);
  expect(
    await agency.post(bodyOf({ changes: [{ field: "messages", value: { note: "never-stored" } }] })),
  ).toBe(503);
  expect(await agency.post(bodyOf({ changes: JSON.parse(mixed()).entry[0].changes }))).toBe(200);

  direct.receiver.onEvent = 500;
  expect(await agency.post(mixed())).toBe(503);
  expect(await sibling.events()).toHaveLength(2);

  await agency.api("DELETE", client.path);
  expect(await agency.post(mixed())).toBe(503);
  expect(await tablesHolding(harness.services, "never-stored")).toEqual([]);
});

test("a number goes on forwarding in its new client, and stops on the way back", async () => {
  const agency = await openAgency(harness);
  const [number, receiver] = [await agency.addNumber(), await agency.addReceiver()];
  const before = (await number.change({ mode: "forward", destination_url: receiver.url, format: "whabuzz" }))
    .body;
  await agency.post(textMessage(number.to));
  const client = await agency.addClient({ waba_ids: [agency.account.id] });
  await agency.post(textMessage(number.to));

  const moved = (await client.api("GET", number.path)).body;
  expect(moved).toMatchObject({ mode: "forward", destination_url: receiver.url });
  const queued = async (api) =>
    (await api("GET", "/v1/webhook-deliveries?event_type=message.inbound")).body.data;
  expect(await queued(client.api)).toMatchObject([{ endpoint_id: moved.endpoint_id, status: "pending" }]);
  expect(await queued(agency.api)).toMatchObject([{ endpoint_id: before.endpoint_id, status: "pending" }]);

  await agency.api("PATCH", client.path, { waba_ids: [] });
  expect(await number.read()).toMatchObject({ mode: "inbox", destination_url: null });
});

test("a client sets its numbers' modes with its own token, and the source's deletion clears them", async () => {
  const agency = await openAgency(harness);
  const own = harness.graph.addApp({ id: agency.app.id, secret: agency.app.secret });
  const client = await agency.addClient({ access_token: own.accessToken });
  const calls = harness.graph.calls.length;
  const [connection] = (await client.api("POST", "/v1/connections/import", { waba_id: client.account.id }))
    .body.connections;
  const receiver = await agency.addReceiver();
  const direct = { mode: "direct", destination_url: receiver.url, verify_token: "t" };
  expect((await client.api("PATCH", `/v1/connections/${connection.id}`, direct)).body.mode).toBe("direct");
  expect(new Set(harness.graph.calls.slice(calls).map(({ accessToken }) => accessToken))).toEqual(
    new Set([own.accessToken]),
  );
  expect((await agency.api("POST", "/v1/connections/import", { waba_id: client.account.id })).status).toBe(
    409,
  );

  expect((await agency.api("DELETE", `/v1/sources/${agency.source.id}`)).status).toBe(200);
  expect(client.number.overrides.size).toBe(0);
});

import { expect, test } from "vitest";
import { openAccount, reachableHarness } from "@/e2e/support/connected";
import {
  bodyOf,
  changeBody,
  messageItem,
  numberValue,
  templateUpdate,
  textMessage,
} from "@/e2e/support/meta-bodies";
import { signAsMeta } from "@/lib/base/signing/meta-signature";
import { RELAYS_KEPT } from "./record-relays";

const harness = reachableHarness();

const messageChange = (phoneNumberId: string, text: string) => ({
  field: "messages",
  value: numberValue({ messages: [messageItem({ text })] }, phoneNumberId),
});

test("a straggler is relayed byte for byte under the app secret, and Meta gets 200 only if the receiver took it", async () => {
  const { app, post, addDirectNumber, eventsFromMeta } = await openAccount(harness);
  const { receiver, to, relays } = await addDirectNumber();
  const body = `${textMessage(to)}\n`;
  receiver.onEvent = 500;
  expect(await post(body)).toBe(503);
  receiver.onEvent = 204;
  expect(await post(body)).toBe(200);
  await receiver.stop();
  expect(await post(body)).toBe(503);

  expect(receiver.arrivals[1]).toMatchObject({
    text: body,
    headers: { "x-hub-signature-256": signAsMeta(app.secret, body) },
  });
  expect(await eventsFromMeta()).toEqual([]);
  expect(await relays()).toMatchObject([
    { result: "failed", http_status: null, error: expect.stringMatching(/^connection_/) },
    { result: "relayed", http_status: 204, fields: ["messages"], size_bytes: body.length },
    { result: "failed", http_status: 500 },
  ]);
});

test("the stored parts of a mixed POST commit first, whatever the relay does, with the direct parts cut out", async () => {
  const { account, post, addNumber, addDirectNumber, eventsFromMeta } = await openAccount(harness);
  const [stored, direct] = [await addNumber(), await addDirectNumber()];
  const changes = [messageChange(direct.id, "privé"), messageChange(stored.id, "kept")];
  const body = bodyOf({ id: account.id, changes });
  const storedBeforeRelay: number[] = [];
  direct.receiver.onEvent = async () => (storedBeforeRelay.push((await eventsFromMeta()).length), 503);
  expect(await post(body)).toBe(503);
  direct.receiver.onEvent = 200;
  expect(await post(body)).toBe(200);

  expect(storedBeforeRelay).toEqual([1]);
  expect((await eventsFromMeta()).map(({ raw }) => raw.entry)).toEqual([
    [{ id: account.id, changes: [changes[1]] }],
  ]);
  expect(direct.receiver.arrivals[1]!.json.entry).toEqual([{ id: account.id, changes: [changes[0]] }]);
  expect(direct.receiver.arrivals[1]!.text).toContain("priv\\u00e9");
});

test("an account's event goes once to each direct URL, and is stored only if the account has a stored number", async () => {
  const { account, post, addNumber, addDirectNumber, eventsFromMeta } = await openAccount(harness);
  const [one, two, three] = [await addDirectNumber(), await addDirectNumber(), await addDirectNumber()];
  await three.change({ destination_url: two.receiver.url });
  const otherAccount = harness.graph.addAccount();
  await addNumber({ account: otherAccount });
  const counts = async () => [
    one.receiver.arrivals.length,
    two.receiver.arrivals.length,
    (await eventsFromMeta()).length,
  ];

  await post(templateUpdate({ wabaId: account.id }));
  expect(await counts()).toEqual([1, 1, 0]);
  await post(templateUpdate({ wabaId: otherAccount.id }));
  expect(await counts()).toEqual([1, 1, 1]);
  await post(textMessage({ wabaId: account.id, phoneNumberId: "777" }), harness.addServices());
  await post(templateUpdate({ wabaId: account.id }));
  expect(await counts()).toEqual([2, 2, 3]);
});

test("fields that ignore overrides follow their number, by id or by display number", async () => {
  const { account, post, addNumber, addDirectNumber, eventsFromMeta } = await openAccount(harness);
  await addNumber({ displayNumber: "+1 202-555-0190" });
  const direct = await addDirectNumber({ displayNumber: "+1 202-555-0191" });
  const send = (field: string, value: object) => post(changeBody(field, value, { wabaId: account.id }));
  await send("standby", numberValue({ standby: { messages: [messageItem()] } }, direct.id));
  await send(
    "user_preferences",
    numberValue({ user_preferences: [{ wa_id: "1", value: "stop" }] }, direct.id),
  );
  await send("a_field_of_next_year", numberValue({}, direct.id));
  await send("phone_number_name_update", { display_phone_number: "12025550191", decision: "APPROVED" });
  await send("phone_number_name_update", { display_phone_number: "12025550190", decision: "REJECTED" });

  expect((await direct.relays()).flatMap(({ fields }: { fields: string[] }) => fields).reverse()).toEqual([
    "standby",
    "user_preferences",
    "other",
    "phone_number_name_update",
  ]);
  expect(await eventsFromMeta()).toMatchObject([{ data: { decision: "REJECTED" } }]);
});

test("what cannot be told from a direct number's gets 503 and leaves only its size, but costs no sibling", async () => {
  const { account, post, addNumber, addDirectNumber, eventsFromMeta } = await openAccount(harness);
  const [stored, direct] = [await addNumber(), await addDirectNumber()];
  const nameless = { field: "messages", value: { messages: [messageItem({ text: "whose?" })] } };
  expect(await post("not JSON")).toBe(503);
  expect(
    await post(bodyOf({ id: account.id, changes: [nameless, "whose?", messageChange(stored.id, "kept")] })),
  ).toBe(503);

  const events = await eventsFromMeta();
  expect([events.length, JSON.stringify(events).includes("whose?"), direct.receiver.arrivals]).toEqual([
    1,
    false,
    [],
  ]);
  expect((await direct.relays())[1]).toMatchObject({ result: "unparsed", size_bytes: 8, fields: [] });
});

test("every process obeys a change of mode from its answer on", async () => {
  const { post, addNumber, addReceiver, eventsFromMeta } = await openAccount(harness);
  const [number, receiver, other] = [await addNumber(), await addReceiver(), harness.addServices()];
  const send = (text: string) => post(textMessage({ ...number.to, text }), other);
  await send("before");
  await number.change({ mode: "direct", destination_url: receiver.url, verify_token: "t" });
  expect(await send("while direct")).toBe(200);
  await number.change({ mode: "inbox" });
  expect(await send("after")).toBe(200);

  expect((await eventsFromMeta()).map(({ data }) => data.message.text.body)).toEqual(["before", "after"]);
  expect(receiver.arrivals.map(({ text }) => text)).toEqual([expect.stringContaining("while direct")]);
});

test("a slow receiver holds a bounded amount, and holds up no other number", async () => {
  const { post, addNumber, addDirectNumber } = await openAccount(harness);
  const [stored, slow, quick] = [await addNumber(), await addDirectNumber(), await addDirectNumber()];
  let release!: (status: number) => void;
  const released = new Promise<number>((resolve) => (release = resolve));
  slow.receiver.onEvent = () => released;
  const large = textMessage({ ...slow.to, text: "x".repeat(3 * 1024 * 1024) });
  const waiting = [post(large), post(large)];
  await expect.poll(() => slow.receiver.arrivals.length).toBe(2);

  expect([await post(large), await post(textMessage(stored.to)), await post(textMessage(quick.to))]).toEqual([
    503, 200, 200,
  ]);
  expect(await slow.relays()).toMatchObject([{ result: "busy" }]);
  release(200);
  expect([...(await Promise.all(waiting)), await post(large)]).toEqual([200, 200, 200]);
});

test("only the latest relays are kept", async () => {
  const { post, addDirectNumber } = await openAccount(harness);
  const { to, connectionId } = await addDirectNumber();
  await Promise.all(Array.from({ length: RELAYS_KEPT + 10 }, () => post(textMessage(to))));
  expect(await harness.services.db.relay.count({ where: { connectionId } })).toBe(RELAYS_KEPT);
});

import { randomInt, randomUUID } from "node:crypto";
import { expect, it } from "vitest";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { messageOf, openInbox, reactionTo, type Inbox } from "@/e2e/support/inbox";
import {
  changeBody,
  contactItem,
  messageItem,
  messagesBody,
  numberValue,
  PHONE_NUMBER_ID,
  statusItem,
  statusUpdate,
  textMessage,
} from "@/e2e/support/meta-bodies";
import { batchOf } from "@/e2e/support/people-bodies";
import { APP_SECRET, sharedHarness } from "@/e2e/support/pipeline";
import { streamEnvelopes } from "@/lib/log/stream/feed";

const harness = sharedHarness({ queue: "PostgreSQL" });

/** Someone whose every trace can be searched for. */
function somebody() {
  const mark = randomUUID().slice(0, 8);
  const person = {
    from: String(randomInt(10 ** 11, 10 ** 12)),
    name: `name${mark}`,
    text: `text${mark}`,
    id: `wamid.${mark}`,
  };
  return { ...person, userId: `US.${randomInt(10 ** 13, 10 ** 14)}` };
}
type Somebody = ReturnType<typeof somebody>;

const together = (...people: Somebody[]) =>
  messagesBody({ contacts: people.map(contactItem), messages: people.map(messageItem) });

async function erase(inbox: Inbox, { from }: Somebody) {
  const [{ id }] = await inbox.contacts(`q=${from}`);
  const { status, body, text } = await inbox.api("DELETE", `/v1/contacts/${id}`);
  expect(status, text).toBe(200);
  return body;
}

async function expectNoTrace(person: Somebody) {
  for (const marker of Object.values(person))
    expect(await tablesHolding(harness.services, marker), marker).toEqual([]);
}

it("leaves nothing of the person in any table, and all of everyone else", async () => {
  const inbox = await openInbox(harness);
  const [gone, stays] = [somebody(), somebody()];
  await inbox.api("PATCH", `/v1/sources/${inbox.source.id}`, {
    access_token: harness.graph.addApp({ secret: APP_SECRET }).accessToken,
  });
  harness.graph.addNumber(harness.graph.addAccount(), { id: PHONE_NUMBER_ID });
  for (const format of ["whabuzz", "cosend"]) {
    const { receiver } = await inbox.addEndpoint({ format });
    receiver.onEvent = ({ text }) => ({ status: 200, body: text });
  }
  const thread = (who: Somebody) => ({
    id: who.from,
    messages: [messageItem({ ...who, id: `${who.id}.old` })],
  });
  const receipt = { ...statusItem({ id: "wamid.G", recipientId: "g1" }), recipient_type: "group" };
  await inbox.receive(
    together(gone, stays),
    together({ ...stays, id: `${stays.id}.2` }, gone),
    messagesBody({
      contacts: [{ wa_id: gone.from, user_id: gone.userId }],
      statuses: [statusItem({ recipientId: gone.from })],
    }),
    changeBody("history", numberValue({ history: [{ threads: [thread(gone), thread(stays)] }] })),
    changeBody(
      "smb_app_state_sync",
      numberValue({ state_sync: [{ contact: { full_name: gone.name, phone_number: gone.from } }] }),
    ),
    changeBody("automatic_events", numberValue({ automatic_events: [{ id: gone.id }] })),
    changeBody("messaging_handovers", { sender: { phone_number: gone.from } }),
    messageOf({ id: `${gone.id}.group`, group_id: "g1", type: "text", text: { body: gone.text } }, gone),
    ...[gone, stays].map(({ from }) =>
      messagesBody({ statuses: [{ ...receipt, recipient_participant_id: from }] }),
    ),
    messageOf({ ...reactionTo("wamid.G", "👍"), group_id: "g1" }, gone),
    `not JSON, from ${gone.from}.`,
  );
  const request = { from: PHONE_NUMBER_ID, to: gone.from, text: { body: gone.text } };
  const send = () => inbox.api("POST", "/v1/messages", request, { "idempotency-key": "k" });
  expect((await send()).text).toContain(gone.from);
  await inbox.follow();
  await inbox.follow();
  await inbox.waitForDeliveries("status=pending", 0);
  expect(await tablesHolding(harness.services, gone.text)).toEqual([
    "attempts",
    "bodies",
    "events",
    "messages",
    "snapshots",
  ]);
  await inbox.post(
    messagesBody({
      messages: [{ id: `${gone.id}.late`, from_user_id: gone.userId, text: { body: gone.text } }],
    }),
  );
  const count = (await inbox.events()).length;

  await erase(inbox, gone);
  await inbox.follow();
  await expectNoTrace(gone);
  expect((await send()).body.error.details.reason).toBe("payload_expired");
  expect(harness.graph.sent).toHaveLength(1);

  const events = await inbox.events();
  expect(events.map(({ seq }) => seq)).toEqual(Array.from({ length: count + 1 }, (_, index) => index + 1));
  expect(events.at(-1).type).toBe("contact.erased");
  expect(events[0]).toMatchObject({ erased: true, data: null, raw: null, wa_id: null });
  expect(events[1].raw).toEqual(JSON.parse(together(stays)));
  expect(events.find(({ type }) => type === "history.synced").data.history).toEqual([
    { threads: [thread(stays)] },
  ]);
  expect(events.find(({ type }) => type === "meta.unparsed").erased).toBe(true);
  const left = await inbox.messages();
  expect(left.map(({ wamid }) => wamid).sort()).toEqual(
    [stays.id, `${stays.id}.2`, `${stays.id}.old`, "wamid.G"].sort(),
  );

  await inbox.api("POST", "/v1/inbox/rebuild");
  await inbox.follow();
  expect(await inbox.contacts()).toMatchObject([{ wa_id: stays.from }]);
  expect(await inbox.messages()).toHaveLength(left.length);
});

it("keeps Meta's retries out, even from the raw of a POST that also holds something new", async () => {
  const inbox = await openInbox(harness);
  const [gone, first, second] = [somebody(), somebody(), somebody()];
  const threads = [gone, first].map((who) => ({
    id: who.from,
    messages: [messageItem({ ...who, id: `${who.id}.old` })],
  }));
  const history = changeBody("history", numberValue({ history: [{ threads }] }));
  await inbox.receive(textMessage(gone), history);
  await erase(inbox, gone);
  await inbox.receive(
    textMessage(gone),
    together(gone, first),
    batchOf(history, textMessage(gone), textMessage(second)),
  );

  await expectNoTrace(gone);
  const kept = (await inbox.events()).filter(({ type, data }) => type === "message.inbound" && data);
  expect(kept.map(({ raw }) => raw)).toEqual([JSON.parse(together(first)), JSON.parse(textMessage(second))]);
});

it("follows a wamid from a history thread to the media that came later and names nobody", async () => {
  const inbox = await openInbox(harness);
  const [gone, stays] = [somebody(), somebody()];
  const own = (id: string) => ({ id, from: "12025550100", timestamp: "1800000000" });
  const threads = [gone, stays].map(({ from, id }) => ({
    id: from,
    messages: [id, `${id}.2`].map((each) => ({ ...own(each), type: "media_placeholder" })),
  }));
  const media = ({ id, text }: Somebody, suffix = "") => ({
    ...own(id + suffix),
    type: "image",
    image: { caption: text },
  });
  await inbox.receive(
    changeBody("history", numberValue({ history: [{ threads }] })),
    changeBody("history", numberValue({ messages: [media(gone)] })),
    changeBody("history", numberValue({ messages: [media(gone, ".2"), media(stays)] })),
  );
  await erase(inbox, gone);
  await expectNoTrace(gone);
  const [, alone, shared] = await inbox.events();
  expect([alone.erased, shared.data.messages]).toEqual([true, [media(stays)]]);
});

it.each([
  ["calls", (calls: object[], contacts: object[]) => ({ contacts, calls })],
  ["standby", (messages: object[], contacts: object[]) => ({ standby: { contacts, messages } })],
  ["user_preferences", (items: object[], contacts: object[]) => ({ contacts, user_preferences: items })],
])("erases someone seen only beside another person in %s", async (field, valueOf) => {
  const inbox = await openInbox(harness);
  const [gone, stays] = [somebody(), somebody()];
  const items = [
    { id: gone.id, from: gone.from, text: { body: gone.text } },
    { id: stays.id, from_user_id: stays.userId, text: { body: stays.text } },
  ];
  const contacts = [
    { wa_id: gone.from, profile: { name: gone.name } },
    { user_id: stays.userId, profile: { name: stays.name } },
  ];
  await inbox.receive(changeBody(field, numberValue(valueOf(items, contacts))));
  expect(await inbox.contacts()).toHaveLength(2);
  await erase(inbox, gone);
  await expectNoTrace(gone);
  expect(await inbox.contacts()).toMatchObject([{ wa_id: null, user_id: stays.userId, name: stays.name }]);
  expect((await inbox.events())[0].data).toEqual(numberValue(valueOf(items.slice(1), contacts.slice(1))));
});

it("leaves stubs that the stream shows in their place", async () => {
  const inbox = await openInbox(harness);
  const [gone, stays] = [somebody(), somebody()];
  await inbox.receive(together(gone, stays));
  await erase(inbox, gone);
  const stream = streamEnvelopes(inbox.context, { since: 0, includeRaw: true }, new AbortController().signal);
  const frames = (await stream.next()).value.map((frame) => JSON.parse(frame));
  await stream.return(undefined);
  expect(frames.slice(0, 2)).toMatchObject([
    { seq: 1, erased: true, data: null },
    { seq: 2, wa_id: stays.from },
  ]);
});

it("cancels the person's unfinished deliveries and no others", async () => {
  const inbox = await openInbox(harness);
  const [gone, stays] = [somebody(), somebody()];
  const { path, receiver } = await inbox.addEndpoint({ event_types: ["message.*"] });
  await inbox.api("PATCH", path, { status: "disabled" });
  await inbox.receive(together(gone, stays));
  expect(await erase(inbox, gone)).toMatchObject({ events_erased: 3, deliveries_cancelled: 1 });
  await inbox.api("PATCH", path, { status: "active" });
  await inbox.waitForDeliveries("status=succeeded", 1);
  expect(await inbox.deliveries("status=cancelled")).toMatchObject([{ cancel_reason: "contact_erased" }]);
  expect(receiver.arrivals.map(({ text }) => text.includes(gone.from))).toEqual([false]);
});

it("follows a link between ids that the inbox has not applied yet", async () => {
  const inbox = await openInbox(harness);
  const gone = somebody();
  await inbox.receive(
    statusUpdate({ recipientId: gone.from }),
    messagesBody({ messages: [{ id: gone.id, from_user_id: gone.userId }] }),
  );
  await inbox.post(
    messagesBody({
      messages: [{ ...messageItem({ ...gone, id: "wamid.link" }), from_user_id: gone.userId }],
    }),
  );
  await erase(inbox, gone);
  await inbox.follow();
  await expectNoTrace(gone);
});

it("touches no other workspace, and lets the person start afresh", async () => {
  const [inbox, other] = [await openInbox(harness), await openInbox(harness)];
  const person = somebody();
  for (const each of [inbox, other]) await each.receive(textMessage(person));
  expect((await inbox.api("DELETE", `/v1/contacts/${(await other.contacts())[0].id}`)).status).toBe(404);
  await erase(inbox, person);
  await inbox.receive(textMessage({ from: person.from, text: "Me again" }));
  expect(await inbox.messages()).toMatchObject([{ text: "Me again" }]);
  expect(await other.messages()).toMatchObject([{ text: person.text }]);
});

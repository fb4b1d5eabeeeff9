import { expect, it } from "vitest";
import { editOf, messageOf, openInbox, reactionTo, revokeOf } from "@/e2e/support/inbox";
import {
  changeBody,
  CUSTOMER_WA_ID,
  manyMessages,
  messageItem,
  messagesBody,
  numberValue,
  statusItem,
  statusUpdate,
  textMessage,
} from "@/e2e/support/meta-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";

const harness = sharedHarness();
const T = 1_800_000_000;
const iso = (seconds: number) => new Date(seconds * 1000).toISOString();

it("shows a message with its contact, conversation and events, to its own workspace alone", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(textMessage({ id: "wamid.A", text: "Hi", name: "Ada" }));
  const [[contact], [conversation], [message]] = [
    await inbox.contacts(),
    await inbox.conversations(),
    await inbox.messages(),
  ];
  expect(message).toMatchObject({
    wamid: "wamid.A",
    text: "Hi",
    direction: "inbound",
    status: "received",
    contact_id: contact.id,
    conversation_id: conversation.id,
    event_ids: [(await inbox.events())[0].id],
  });
  expect(conversation).toMatchObject({ contact: { name: "Ada" }, window_expires_at: iso(T + 86_400) });

  const stranger = await openInbox(harness);
  for (const [kind, item] of Object.entries({
    contacts: contact,
    conversations: conversation,
    messages: message,
  })) {
    expect((await inbox.api("GET", `/v1/${kind}/${item.id.toLowerCase()}`)).body).toEqual(item);
    expect((await stranger.api("GET", `/v1/${kind}/${item.id}`)).status).toBe(404);
    expect((await inbox.api("GET", `/v1/${kind}/msg_nonsense`)).status).toBe(404);
  }
  expect(await stranger.messages(`conversation_id=${conversation.id}`)).toEqual([]);
  expect(await stranger.messages("wamid=wamid.A")).toEqual([]);
});

it("never moves a status backwards, and keeps every time and error", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(statusUpdate({ id: "wamid.S", status: "read", timestamp: T + 9 }));
  await inbox.receive(statusUpdate({ id: "wamid.S", errorCode: 131026, timestamp: T + 20 }));
  await inbox.receive(statusUpdate({ id: "wamid.S", status: "sent" }), statusUpdate({ id: "wamid.other" }));
  expect(await inbox.messages("failed=true")).toMatchObject([
    {
      status: "read",
      origin: "elsewhere",
      timestamp: iso(T),
      sent_at: iso(T),
      delivered_at: null,
      read_at: iso(T + 9),
      failed_at: iso(T + 20),
      errors: [{ code: 131026, fix: expect.any(String) }],
    },
  ]);
});

it("does not take a payment's status for its message's", async () => {
  const inbox = await openInbox(harness);
  const payment = { ...statusItem({ id: "wamid.P", status: "failed" }), type: "payment" };
  await inbox.receive(statusUpdate({ id: "wamid.P", status: "sent" }), messagesBody({ statuses: [payment] }));
  expect(await inbox.messages()).toMatchObject([{ status: "sent" }]);
});

it("applies edits, reactions and revokes that come before their target", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(
    messageOf(editOf("wamid.A", "Second"), { timestamp: T + 5 }),
    messageOf(reactionTo("wamid.A", "👍"), { timestamp: T + 6 }),
    messageOf(revokeOf("wamid.B"), { timestamp: T + 7 }),
  );
  expect(await inbox.messages()).toEqual([]);
  await inbox.receive(
    textMessage({ id: "wamid.A", text: "First" }),
    textMessage({ id: "wamid.B", text: "Oops" }),
  );
  expect(await inbox.messages()).toMatchObject([
    { text: null, content: null, revoked_at: iso(T + 7) },
    { text: "Second", earlier_versions: [{ text: "First" }], reactions: [{ emoji: "👍" }] },
  ]);
  await inbox.receive(messageOf(reactionTo("wamid.A"), { timestamp: T + 8 }));
  expect(await inbox.messages("wamid=wamid.A")).toMatchObject([{ reactions: [] }]);
});

it("lets the real message replace its placeholder, whichever comes first", async () => {
  const inbox = await openInbox(harness);
  const placeholder = (id: string) => messageOf({ id, type: "unsupported", errors: [{ code: 131060 }] });
  await inbox.receive(placeholder("wamid.A"));
  expect(await inbox.messages()).toMatchObject([{ is_placeholder: true }]);
  await inbox.receive(textMessage({ id: "wamid.A" }), textMessage({ id: "wamid.B" }), placeholder("wamid.B"));
  const whole = { text: "Hello", is_placeholder: false, errors: [] };
  expect(await inbox.messages()).toMatchObject([whole, whole]);
});

it("puts what the owner typed on the phone, and the history, in the thread", async () => {
  const inbox = await openInbox(harness);
  const own = (id: string, timestamp: number) => ({
    ...messageItem({ id, from: "12025550100", timestamp }),
    to: CUSTOMER_WA_ID,
  });
  const messages = [
    { ...messageItem({ id: "wamid.H1", timestamp: T - 20 }), type: "media_placeholder" },
    { ...own("wamid.H2", T - 10), history_context: { status: "READ" } },
  ];
  const media = {
    ...messageItem({ id: "wamid.H1", timestamp: T - 20 }),
    type: "image",
    image: { id: "7", caption: "Look" },
  };
  await inbox.receive(
    changeBody("smb_message_echoes", numberValue({ message_echoes: [own("wamid.E", T)] })),
    changeBody("history", numberValue({ history: [{ threads: [{ id: CUSTOMER_WA_ID, messages }] }] })),
    changeBody("history", numberValue({ messages: [media] })),
  );
  const conversations = await inbox.conversations("include_last_message=true");
  expect(conversations).toMatchObject([{ window_expires_at: null, last_message: { wamid: "wamid.E" } }]);
  expect(await inbox.messages(`contact_id=${conversations[0].contact_id}`)).toMatchObject([
    { origin: "business_app", status: "sent", is_history: false },
    { direction: "outbound", status: "read", is_history: true },
    { direction: "inbound", type: "image", text: "Look" },
  ]);
});

it("keeps a group's messages in one conversation, with each member's receipt", async () => {
  const inbox = await openInbox(harness);
  const receipt = (member: string) => ({
    ...statusItem({ id: "wamid.G", status: "read", recipientId: "g1" }),
    recipient_type: "group",
    recipient_participant_id: member,
  });
  await inbox.receive(messageOf({ type: "text", text: { body: "Hi all" }, group_id: "g1" }));
  await inbox.receive(messagesBody({ statuses: [receipt("111"), receipt("222")] }));
  expect(await inbox.conversations()).toMatchObject([{ group_id: "g1", contact: null }]);
  expect(await inbox.messages()).toMatchObject([
    { statuses: [{ participant: "111" }, { participant: "222" }] },
    { sender: { wa_id: CUSTOMER_WA_ID, name: "Test Customer" } },
  ]);
});

it("keeps NUL and half a surrogate pair in a text and a name", async () => {
  const inbox = await openInbox(harness);
  const odd = "a\0b\ud83d'\\";
  await inbox.receive(textMessage({ text: odd, name: odd }));
  await inbox.receive(textMessage({ text: odd, name: odd }));
  expect(await inbox.messages()).toMatchObject([{ text: odd }, { text: odd }]);
  expect(await inbox.contacts()).toMatchObject([{ name: odd }]);
});

it("pages through items of the same second without a gap or a repeat", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(manyMessages(7, { from: "111" }), manyMessages(6));
  const thread = `messages?contact_id=${(await inbox.contacts()).find(({ wa_id }) => wa_id === "111").id}`;
  for (const [path, count] of Object.entries({
    "messages?": 13,
    [thread]: 7,
    "contacts?": 7,
    "conversations?": 7,
  })) {
    const ids = [];
    for (let cursor = ""; cursor !== null;) {
      const { body } = await inbox.api("GET", `/v1/${path}&limit=3&cursor=${cursor}`);
      ids.push(...body.data.map(({ id }: any) => id));
      cursor = body.next_cursor;
    }
    expect([ids.length, new Set(ids).size], path).toEqual([count, count]);
  }
});

import fc from "fast-check";
import { expect, it } from "vitest";
import { editOf, messageOf, openInbox, reactionTo, revokeOf, type Inbox } from "@/e2e/support/inbox";
import {
  changeBody,
  manyMessages,
  messagesBody,
  numberValue,
  statusUpdate,
  textMessage,
} from "@/e2e/support/meta-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { inboxOf } from "@/lib/inbox/lock-inbox";
import { followLogs } from "@/lib/log/follow/follow-logs";
import { followLog } from "@/lib/log/follow/follower";
import { inboxFollower, startInbox } from "./follower";

const harness = sharedHarness();
const T = 1_800_000_000;

const everything = async (inbox: Inbox) => ({
  contacts: await inbox.contacts(),
  conversations: await inbox.conversations(),
  messages: await inbox.messages(),
});

/** Runs `work` while PostgreSQL refuses some rows of a table with an SQLSTATE. */
async function whileRefusing(table: string, rows: string, code: string, work: () => Promise<unknown>) {
  const { db } = harness.services;
  await db.$executeRawUnsafe(
    `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE SQLSTATE '${code}'; END $$`,
  );
  await db.$executeRawUnsafe(
    `CREATE TRIGGER refuse BEFORE INSERT ON ${table} FOR EACH ROW WHEN (${rows}) EXECUTE FUNCTION refuse()`,
  );
  await work().finally(() => db.$executeRawUnsafe("DROP FUNCTION refuse CASCADE"));
}

it("gives the same inbox for any order and batching of the same events", async () => {
  const wamid = fc.constantFrom("wamid.A", "wamid.B", "wamid.OUT");
  const timestamp = fc.integer({ min: T, max: T + 3 });
  const change = fc.oneof(
    fc.tuple(wamid, fc.constantFrom("One", "Two")).map(([id, text]) => editOf(id, text)),
    fc.tuple(wamid, fc.constantFrom("👍", "❤️", "")).map(([id, emoji]) => reactionTo(id, emoji)),
    fc.constant(revokeOf("wamid.B")),
  );
  const status = fc
    .record({ status: fc.constantFrom("sent", "delivered", "read", "played", "failed"), timestamp })
    .map((item) =>
      statusUpdate({ ...item, id: "wamid.OUT", errorCode: item.status === "failed" ? 131026 : undefined }),
    );
  const modifier = fc
    .tuple(change, timestamp, fc.nat())
    .map(([item, timestamp, n]) =>
      messageOf({ ...item, id: `wamid.${n}${JSON.stringify(item)}${timestamp}` }, { timestamp }),
    );
  const originals = [
    textMessage({ id: "wamid.A" }),
    textMessage({ id: "wamid.B", timestamp: T + 1 }),
    messageOf({ id: "wamid.A", type: "unsupported", errors: [{ code: 131060 }] }),
    statusUpdate({ id: "wamid.OUT", status: "sent", timestamp: T + 2 }),
  ];
  const cases = fc.array(fc.oneof(status, modifier), { minLength: 6, maxLength: 12 }).chain((more) => {
    const bodies = [...originals, ...more];
    const sizes = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 4, maxLength: 4 });
    return fc.tuple(fc.constant(bodies), fc.shuffledSubarray(bodies, { minLength: bodies.length }), sizes);
  });
  const outcome = async (bodies: string[], sizes: number[]) => {
    const inbox = await openInbox(harness);
    for (const body of bodies) await inbox.post(body);
    await harness.services.db.cursor.create({ data: inboxOf(inbox.id) });
    for (const size of sizes) await followLog(harness.services, inboxFollower, inbox.id, size);
    await inbox.follow();
    const all = await everything(inbox);
    all.messages.sort((a, b) => a.wamid.localeCompare(b.wamid));
    const ownToWorkspace = /^(id|contact_id|conversation_id|created_at|event_ids)$/;
    return JSON.parse(JSON.stringify(all, (key, value) => (ownToWorkspace.test(key) ? undefined : value)));
  };
  await fc.assert(
    fc.asyncProperty(cases, async ([bodies, shuffled, sizes]) => {
      const expected = await outcome(bodies, []);
      expect(expected.messages).toHaveLength(3);
      expect(await outcome(shuffled, sizes)).toEqual(expected);
    }),
    { seed: 5, numRuns: 15 },
  );
}, 120_000);

it("applies each event once when several workers follow at the same time", async () => {
  const inbox = await openInbox(harness);
  const workers = [harness.addServices(), harness.addServices()].map(startInbox);
  const racing = harness.addServices();
  for (let round = 0; round < 8; round++)
    await Promise.all([inbox.post(manyMessages(20)), followLogs(racing, inboxFollower), inbox.follow()]);
  await expect.poll(async () => (await inbox.api("GET", "/v1/inbox")).body.applied_seq).toBe(200);
  await Promise.all(workers.map((worker) => worker.stop()));
  const messages = await inbox.messages("limit=200");
  expect(messages).toHaveLength(160);
  expect(await inbox.raised()).toHaveLength(40);
  expect(
    await harness.services.db.usageDay.aggregate({
      where: { workspaceId: inbox.id },
      _sum: { received: true },
    }),
  ).toEqual({ _sum: { received: 160 } });
});

it("leaves nothing of a batch that failed at its last step, and applies it later", async () => {
  const inbox = await openInbox(harness);
  await whileRefusing("events", "NEW.type = 'contact.created'", "53100", () => inbox.receive(textMessage()));
  expect(await everything(inbox)).toEqual({ contacts: [], conversations: [], messages: [] });
  await inbox.follow();
  expect(await inbox.messages()).toHaveLength(1);
  expect(await inbox.raised()).toHaveLength(2);
});

it("forgets what it had in memory of a batch that failed", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(textMessage({ from: "111" }));
  await whileRefusing("events", "NEW.type = 'contact.created'", "53100", () =>
    inbox.receive(textMessage({ from: "222" })),
  );
  await inbox.follow();
  expect(await inbox.raised("contact.created")).toMatchObject([{ wa_id: "111" }, { wa_id: "222" }]);
  expect(await inbox.contacts("q=222")).toHaveLength(1);
});

it("sees what an operator and another worker changed between two of its batches", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(textMessage({ timestamp: T }));
  const [{ id }] = await inbox.conversations();
  await inbox.api("PATCH", `/v1/conversations/${id}`, { status: "resolved" });
  await inbox.receive(statusUpdate({ status: "sent", timestamp: T + 1 }));
  expect(await inbox.conversations()).toMatchObject([{ id, status: "resolved" }]);

  await inbox.post(statusUpdate({ status: "sent", timestamp: T + 9 }));
  await followLogs(harness.addServices(), inboxFollower);
  await inbox.receive(statusUpdate({ status: "sent", timestamp: T + 5 }));
  expect(await inbox.conversations()).toMatchObject([
    { id, last_message_at: new Date((T + 9) * 1000).toISOString() },
  ]);
});

it("makes one contact and one conversation for a person who fills a large batch", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(manyMessages(600, { from: "111" }));
  expect(await inbox.raised()).toMatchObject([{ type: "contact.created" }, { type: "conversation.created" }]);
  const [{ id: conversationId }] = await inbox.conversations();
  expect(await harness.services.db.message.count({ where: { conversationId } })).toBe(600);
});

it("leaves out an event that the database refuses, and no other", async () => {
  const inbox = await openInbox(harness);
  const bodies = ["111", "222", "666", "333", "444"].map((from) => textMessage({ from }));
  await whileRefusing("contact_keys", "NEW.key = 'wa_id:666'", "22000", () => inbox.receive(...bodies));
  expect((await inbox.contacts()).map(({ wa_id }) => wa_id).sort()).toEqual(["111", "222", "333", "444"]);
  expect((await inbox.api("GET", "/v1/inbox/left-out")).body.data).toMatchObject([
    { seq: 3, error: "PostgreSQL refused a value (22000)" },
  ]);
});

it("applies and shows items of any shape", async () => {
  const inbox = await openInbox(harness);
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom("\0", "\ud83d", "__proto__", 1e21, -1, "é".repeat(512)),
  );
  const type = fc.oneof(odd, fc.constantFrom("edit", "reaction", "revoke", "system", "text"));
  const inner = fc.oneof(
    odd,
    fc.record({ message_id: odd, original_message_id: odd, message: odd, wa_id: odd, emoji: odd }),
  );
  const item = fc.record({
    ...{
      type,
      from: odd,
      timestamp: odd,
      group_id: odd,
      status: odd,
      recipient_id: odd,
      errors: fc.array(inner),
      context: odd,
    },
    ...{ edit: inner, reaction: inner, revoke: inner, system: inner, text: inner },
  });
  const items = fc
    .sample(item, { seed: 5, numRuns: 60 })
    .map((each, index) => ({ ...each, id: index % 4 ? `w${index}` : null }));
  await inbox.receive(
    messagesBody({ messages: items, statuses: items, contacts: items }),
    changeBody("history", numberValue({ history: [{ threads: [{ id: 5, messages: items }, ...items] }] })),
    changeBody("user_id_update", numberValue({ user_id_update: items })),
    changeBody("smb_app_state_sync", { state_sync: items }),
    "not JSON",
  );
  expect((await inbox.api("GET", "/v1/inbox")).body.left_out).toBe(0);
  const shown = new Set((await inbox.messages("limit=200")).flatMap(({ event_ids }) => event_ids));
  const statuses = (await inbox.events()).filter(({ type }) => type === "message.status");
  expect(statuses.length).toBeGreaterThan(50);
  expect(statuses.filter(({ id }) => !shown.has(id))).toEqual([]);
  await inbox.conversations("include_last_message=true");
});

it("rebuilds the same inbox, keeping ids and what was resolved, and raises nothing", async () => {
  const inbox = await openInbox(harness);
  const { db } = harness.services;
  await inbox.receive(
    textMessage({ id: "wamid.A" }),
    statusUpdate(),
    textMessage({ from: "111", timestamp: T + 1 }),
  );
  await inbox.receive(messageOf(editOf("wamid.A", "Edited")));
  await inbox.api("PATCH", `/v1/conversations/${(await inbox.conversations())[0].id}`, {
    status: "resolved",
  });
  const where = { workspaceId: inbox.id };
  const [before, events, usage] = [
    await everything(inbox),
    await inbox.events(),
    await db.usageDay.findMany({ where }),
  ];
  await db.message.updateMany({ where, data: { seqs: [1] } });
  await db.conversation.updateMany({ where, data: { lastInboundAt: new Date("2100-01-01") } });

  const { status, body } = await inbox.api("POST", "/v1/inbox/rebuild");
  expect([status, body.is_rebuilding]).toEqual([202, true]);
  await inbox.follow();
  expect(await everything(inbox)).toEqual(before);
  expect(await inbox.events()).toEqual(events);
  expect(await db.usageDay.findMany({ where })).toEqual(usage);
  expect((await inbox.api("GET", "/v1/inbox")).body.is_rebuilding).toBe(false);
});

import { randomInt } from "node:crypto";
import { expect, it } from "vitest";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { editOf, openInbox, reactionTo, revokeOf, type Inbox } from "@/e2e/support/inbox";
import {
  changeBody,
  contactItem,
  messageItem,
  messagesBody,
  numberValue,
  statusItem,
} from "@/e2e/support/meta-bodies";
import {
  announced,
  batchOf,
  echoTo,
  MONTHS_LATER,
  said,
  statusFor,
  T,
  wamidOn,
  type Who,
} from "@/e2e/support/people-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { DAY } from "@/lib/base/clock";
import { purge } from "@/lib/data/retention/purge";
import { holdSnapshots } from "@/lib/delivery/snapshots/load-snapshots";

const harness = sharedHarness();

/** Someone whose every trace can be searched for. */
function somebody() {
  const digits = String(randomInt(10 ** 9, 10 ** 10));
  return {
    waId: `44${digits}`,
    userId: `GB.${randomInt(10 ** 13, 10 ** 14)}`,
    name: `name${randomInt(10 ** 9)}x`,
  };
}

async function erase(inbox: Inbox, query: string) {
  const [{ id }] = await inbox.contacts(`q=${query}`);
  const { status, body, text } = await inbox.api("DELETE", `/v1/contacts/${id}`);
  expect(status, text).toBe(200);
  await inbox.follow();
  return body;
}

async function expectNoTrace(...markers: string[]) {
  for (const marker of markers) expect(await tablesHolding(harness.services, marker), marker).toEqual([]);
}

const history = (...threads: [Who, ...ids: string[]][]) => {
  const all = threads.map(([{ waId: from, name: text }, ...ids]) => ({
    id: from,
    messages: ids.map((id) => messageItem({ id, from, text })),
  }));
  return changeBody("history", numberValue({ history: [{ threads: all }] }));
};

it("keeps out whatever Meta says later of an erased message, in either spelling and beside other people's", async () => {
  const inbox = await openInbox(harness);
  const [gone, stays] = [somebody(), somebody()];
  const ids = (id: string) => [wamidOn(id, "ASKED"), wamidOn(id, "REPLY", { isOwn: true })] as const;
  const [asked, reply] = ids(gone.waId);
  await inbox.receive(
    said(gone, { id: asked }),
    echoTo(gone, { id: reply }),
    said(gone, { id: "wamid.plain" }),
  );
  await erase(inbox, gone.waId);
  const count = (await inbox.events()).length;

  const later = [gone.waId, gone.userId]
    .map(ids)
    .flatMap(([question, answer]) => [
      statusFor(gone, answer),
      said(gone, { id: question }),
      ...[revokeOf(question), editOf(question, gone.name), reactionTo(answer, "👍")].map((change) =>
        said(gone, change),
      ),
      changeBody(
        "standby",
        numberValue({ standby: { messages: [messageItem({ id: question, from: gone.waId })] } }),
      ),
      history([gone, question]),
    ]);
  await inbox.receive(
    ...later,
    said(gone, revokeOf("wamid.plain")),
    echoTo(gone, { id: "wamid.like", ...reactionTo(asked, "❤️") }),
  );
  await inbox.receive(statusFor(gone, "wamid.like"));
  expect(await inbox.events()).toHaveLength(count);

  const sameKey = statusItem({ id: wamidOn(stays.waId, "REPLY", { isOwn: true }), recipientId: stays.waId });
  await inbox.receive(
    messagesBody({
      contacts: [contactItem({ from: gone.waId, name: gone.name })],
      statuses: [statusItem({ id: reply, recipientId: gone.waId }), sameKey],
    }),
    batchOf(...later, said(stays)),
    history([gone, asked], [stays, "wamid.old"]),
  );
  await expectNoTrace(...Object.values(gone), ...ids(gone.waId), ...ids(gone.userId));
  const events = await inbox.events();
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(events[count].raw).toEqual(JSON.parse(messagesBody({ statuses: [sameKey] })));
  expect(await inbox.messages()).toHaveLength(3);

  await inbox.receive(
    batchOf(statusFor(gone, reply, { status: "played" }), said(gone, { text: { body: "Me again" } })),
  );
  const [again] = await inbox.contacts(`q=${gone.waId}`);
  expect(await inbox.messages(`contact_id=${again.id}`)).toMatchObject([{ text: "Me again" }]);
  await expectNoTrace(reply);
});

it("erases a status that is stored while the erasure runs", async () => {
  const inbox = await openInbox(harness);
  const gone = somebody();
  const { db } = harness.services;
  await inbox.receive(echoTo(gone, { id: "wamid.meanwhile" }));
  let erasing;
  // The erasure waits for this lock once it has found the person's events.
  await db.$transaction(async (transaction) => {
    await holdSnapshots(transaction, inbox.id);
    erasing = erase(inbox, gone.waId);
    const waiting = () =>
      db.$queryRaw`SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`;
    await expect.poll(waiting).toHaveLength(1);
    expect(await inbox.post(batchOf(statusFor(gone, "wamid.meanwhile"), said(somebody())))).toBe(200);
  });
  expect(await erasing).toMatchObject({ events_erased: 4 });
  await expectNoTrace(gone.waId, gone.userId, "wamid.meanwhile");
});

it("finds and erases someone who only wrote in a group, with the reactions to it and their later receipts", async () => {
  const inbox = await openInbox(harness);
  const [gone, stays, groupId] = [somebody(), somebody(), "1@g.us"];
  const [byNumber, byUserId] = [gone.waId, gone.userId].map((id) => wamidOn(id, "HELLO", { groupId })) as [
    string,
    string,
  ];
  const receipt = ({ waId }: Who, status: string) =>
    statusFor({ waId: groupId }, "wamid.notice", {
      status,
      recipient_type: "group",
      recipient_participant_id: waId,
    });
  const like = (wamid: string) => said(stays, { ...reactionTo(wamid, "👍"), group_id: groupId });
  await inbox.receive(
    said(gone, { id: byNumber, group_id: groupId }),
    like(byUserId),
    receipt(gone, "delivered"),
  );
  await erase(inbox, gone.name);
  await inbox.receive(like(byNumber), receipt(gone, "read"), receipt(stays, "read"));
  await expectNoTrace(...Object.values(gone), byNumber, byUserId);
  expect(await inbox.messages()).toMatchObject([
    { wamid: "wamid.notice", statuses: [{ participant: stays.waId }] },
  ]);
});

it.each(["applied", "unapplied"])(
  "erases an %s announcement of a user id, which names nobody",
  async (state) => {
    const inbox = await openInbox(harness);
    const [{ userId, name }, next] = [somebody(), somebody().userId];
    await inbox.receive(said({ userId, name }));
    await inbox.post(announced({ type: "user_changed_user_id", user_id: next, previous_user_id: userId }));
    await inbox.post(said({ userId: next, name }));
    if (state === "applied") await inbox.follow();
    await erase(inbox, name);
    await expectNoTrace(userId, next, name);
  },
);

it.each([
  ["first", "applied"],
  ["first", "unapplied"],
  ["second", "applied"],
])("erases a number's %s owner, and leaves the other's %s events", async (which, state) => {
  const inbox = await openInbox(harness);
  const first = somebody();
  const second = { ...somebody(), waId: first.waId };
  const byNumber = { waId: first.waId };
  const story = (who: Who, timestamp: number) => [
    said(who, { timestamp }),
    echoTo(byNumber, { id: `wamid.${who.name}`, timestamp }),
    said(who, { timestamp, group_id: "1@g.us" }),
  ];
  await inbox.receive(...story(first, T), history([first, `wamid.old${first.name}`]));
  const lateStatus = statusFor(byNumber, `wamid.${first.name}`, { timestamp: MONTHS_LATER + 1 });
  const [greeting, ...rest] = story(second, MONTHS_LATER);
  for (const body of [batchOf(greeting!, said(first)), ...rest, lateStatus]) await inbox.post(body);
  if (state === "applied") await inbox.follow();

  const [gone, stays] = which === "first" ? [first, second] : [second, first];
  await erase(inbox, gone.name);
  await expectNoTrace(gone.name, gone.userId);
  await inbox.api("POST", "/v1/inbox/rebuild");
  await inbox.follow();
  expect(await inbox.contacts()).toMatchObject([{ name: stays.name }]);
  expect(await inbox.messages()).toHaveLength(stays === first ? 5 : 3);
  for (const { raw, data } of await inbox.events())
    if (data?.message) expect(JSON.stringify(raw)).toContain(data.message.id);
});

it("forgets the marks with the stubs", async () => {
  const inbox = await openInbox(harness);
  const gone = somebody();
  await inbox.receive(said(gone));
  await erase(inbox, gone.waId);
  const marks = () => harness.services.db.erasedMessage.count({ where: { workspaceId: inbox.id } });
  expect(await marks()).toBe(1);
  harness.clock.advance(121 * DAY);
  await purge(harness.services);
  expect(await marks()).toBe(0);
});

import { expect, it } from "vitest";
import { openInbox, reactionTo, type Inbox } from "@/e2e/support/inbox";
import { echoTo, inEveryOrder, said, statusFor, wamidOn } from "@/e2e/support/people-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { messageRowIds, toMessageId } from "@/lib/log/messages/message-id";

const harness = sharedHarness();
const person = { waId: "15550200031", userId: "US.31", name: "Noor" };
const spellings = (key: string, options = {}) =>
  [person.waId, person.userId].map((id) => wamidOn(id, key, options)) as [string, string];
const byWamid = (inbox: Inbox, wamid: string) => inbox.messages(`wamid=${encodeURIComponent(wamid)}`);

it("makes one message of both spellings of a wamid, in any order of arrival", async () => {
  const [byNumber, byUserId] = spellings("ECHO", { isOwn: true });
  const bodies = [
    echoTo(person, { id: byUserId }),
    statusFor(person, byNumber),
    said(person, reactionTo(byNumber, "🙏")),
  ];
  for (const order of inEveryOrder(bodies)) {
    const inbox = await openInbox(harness);
    for (const body of order) await inbox.receive(body);
    const messages = await inbox.messages();
    expect(messages).toMatchObject([
      { wamid: byUserId, origin: "business_app", status: "read", reactions: [{ emoji: "🙏" }] },
    ]);
    for (const wamid of [byNumber, byUserId]) {
      expect(await byWamid(inbox, wamid)).toEqual(messages);
      const id = toMessageId(messageRowIds(harness.services.vault, inbox.id)(wamid));
      expect((await inbox.api("GET", `/v1/messages/${id}`)).body).toEqual(messages[0]);
    }
  }
});

it("joins them when it learns that their two contacts are one", async () => {
  const inbox = await openInbox(harness);
  const [byNumber, byUserId] = spellings("LATE", { isOwn: true });
  await inbox.receive(
    echoTo({ userId: person.userId }, { id: byUserId }),
    statusFor({ waId: person.waId }, byNumber, { status: "failed" }),
  );
  await inbox.receive(said(person));
  expect(await inbox.messages("failed=true")).toMatchObject([{ wamid: byUserId, status: "failed" }]);
  expect(await inbox.messages()).toHaveLength(2);
});

it("finds a quoted message by a spelling that only the reply has, and keeps other people's apart", async () => {
  const inbox = await openInbox(harness);
  const [byNumber, byUserId] = spellings("SAME");
  const other = { waId: "15550200032", name: "Other" };
  await inbox.receive(
    said(person, { id: byNumber }),
    said(other, { id: wamidOn(other.waId, "SAME") }),
    said(person, { context: { id: byUserId } }),
  );
  expect(await inbox.messages()).toMatchObject([
    { reply_to_wamid: byNumber },
    { text: "From Other" },
    { text: "From Noor" },
  ]);
  expect(await byWamid(inbox, byUserId)).toMatchObject([{ wamid: byNumber }]);
  expect(await byWamid(inbox, wamidOn("US.99", "SAME"))).toEqual([]);
});

it("does so in a group, where two members' messages stay apart", async () => {
  const inbox = await openInbox(harness);
  const [groupId, other] = ["1@g.us", { waId: "15550200032", name: "Other" }];
  const [byNumber, byUserId] = spellings("ONE", { groupId });
  await inbox.receive(
    said(other, { ...reactionTo(byUserId, "👍"), group_id: groupId }),
    said(person, { id: byNumber, group_id: groupId }),
    ...[person, other].map((who) =>
      said(who, { id: wamidOn(who.waId, "TWO", { groupId }), group_id: groupId }),
    ),
  );
  expect(await inbox.messages()).toMatchObject([
    { text: "From Other" },
    { text: "From Noor" },
    { reactions: [{ emoji: "👍" }] },
  ]);
});

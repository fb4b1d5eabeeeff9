import { expect, it } from "vitest";
import { openInbox, reactionTo } from "@/e2e/support/inbox";
import { said, statusFor, T } from "@/e2e/support/people-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { inboxOf } from "@/lib/inbox/lock-inbox";
import { leaveOut } from "@/lib/log/follow/left-out";

const harness = sharedHarness();
const ADA = { waId: "5213355010102", userId: "MX.1", name: "Ada" };
const IN_GROUP = { group_id: "1@g.us" };

async function openThread(first: string) {
  const inbox = await openInbox(harness);
  await inbox.receive(first);
  await inbox.follow();
  const [{ id }] = await inbox.conversations();
  const read = async () => (await inbox.api("GET", `/v1/messages?conversation_id=${id}`)).body.applied_seq;
  return {
    ...inbox,
    read,
    resolve: (seen_seq?: number) =>
      inbox.api("PATCH", `/v1/conversations/${id}`, { status: "resolved", seen_seq }),
    status: async () => (await inbox.api("GET", `/v1/conversations/${id}`)).body.status,
  };
}

it.each([
  ["the contact", said(ADA), said(ADA)],
  ["the contact, dated before what was read", said(ADA), said(ADA, { timestamp: T - 600 })],
  ["their user id alone", said(ADA), said({ userId: ADA.userId })],
  ["their number's other spelling", said(ADA), said({ waId: "523355010102" })],
  ["another member of the group", said(ADA, IN_GROUP), said({ waId: "222" }, IN_GROUP)],
])(
  "does not resolve over a message from %s, applied or not, until it has been read",
  async (_, first, next) => {
    const thread = await openThread(first);
    await thread.post(next);
    const seen = await thread.read();
    const refusal = { status: 409, body: { error: { details: { reason: "unseen_message" } } } };
    expect(await thread.resolve(seen)).toMatchObject(refusal);
    await thread.follow();
    expect(await thread.resolve(seen)).toMatchObject(refusal);
    expect(await thread.status()).toBe("open");
    expect((await thread.resolve(await thread.read())).body.status).toBe("resolved");
  },
);

it("resolves over what would not reopen it, and finds a message behind many of those", async () => {
  const thread = await openThread(said(ADA, { id: "wamid.A" }));
  const seen = await thread.read();
  const reactions = Array.from({ length: 21 }, () => said(ADA, reactionTo("wamid.A", "👍")));
  const elsewhere = [said({ waId: "222" }), said(ADA, IN_GROUP), said(ADA, {}, "77")];
  await thread.receive(...reactions, ...elsewhere, statusFor(ADA, "wamid.B"));
  expect((await thread.resolve(seen)).status).toBe(200);
  await thread.receive(said(ADA));
  expect((await thread.resolve(seen)).status).toBe(409);
  expect((await thread.resolve()).status).toBe(200);
});

it("reopens for a message that was left out while the conversation was resolved", async () => {
  const thread = await openThread(said(ADA));
  const { db } = harness.services;
  await thread.post(said(ADA));
  const [key, seq] = [inboxOf(thread.id), (await thread.api("GET", "/v1/inbox")).body.last_seq];
  await db.cursor.updateMany({ where: key, data: { seq } });
  await leaveOut(db, key, { seq, isQuiet: false, error: new Error(), now: harness.clock.now() });
  expect((await thread.resolve(await thread.read())).status).toBe(200);
  await thread.api("POST", "/v1/inbox/left-out/apply");
  await thread.follow();
  expect(await thread.status()).toBe("open");
});

import { expect, it } from "vitest";
import { messageOf, openInbox, reactionTo } from "@/e2e/support/inbox";
import { PHONE_NUMBER_ID, statusUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { DAY, HOUR, MINUTE } from "@/lib/base/clock";
import { raiseDue } from "@/lib/inbox/projection/raise-due";

const harness = sharedHarness();
const now = () => Math.floor(harness.clock.now().getTime() / 1000);

it("resolves a conversation, which the contact's next message reopens", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(textMessage({ id: "wamid.A" }));
  const [{ id }] = await inbox.conversations();
  const resolve = () => inbox.api("PATCH", `/v1/conversations/${id}`, { status: " Resolved" });
  expect((await resolve()).body.status).toBe("resolved");
  await resolve();
  await inbox.receive(statusUpdate(), messageOf(reactionTo("wamid.A", "👍")));
  expect(await inbox.conversations("status=open")).toEqual([]);

  await inbox.receive(textMessage());
  expect(await inbox.conversations("status=open")).toHaveLength(1);
  expect((await inbox.raised("conversation.updated")).map(({ data }) => data)).toMatchObject([
    { conversation: { status: "resolved" }, previous_attributes: { status: "open" } },
    { conversation: { status: "open" }, previous_attributes: { status: "resolved" } },
  ]);
  expect(await harness.services.db.auditEntry.count({ where: { targetId: id } })).toBe(1);
});

it("keeps one conversation for each of the business's numbers", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(
    textMessage({ phoneNumberId: "1" }),
    textMessage({ phoneNumberId: "2", timestamp: 1_800_000_001 }),
  );
  expect(await inbox.conversations()).toMatchObject([{ phone_number_id: "2" }, { phone_number_id: "1" }]);
  expect(await inbox.conversations("phone_number_id=1")).toHaveLength(1);
  expect(await inbox.contacts()).toHaveLength(1);
});

it("warns once, an hour before a window shuts, and not of one that has shut", async () => {
  const inbox = await openInbox(harness);
  const warningsAfter = async (milliseconds: number) => {
    harness.clock.advance(milliseconds);
    await inbox.follow();
    await Promise.all([raiseDue(harness.services), raiseDue(harness.services)]);
    return inbox.raised("conversation.window_expiring");
  };
  await inbox.receive(
    textMessage({ timestamp: now() }),
    textMessage({ from: "111", timestamp: now() - 90_000 }),
  );
  expect(await warningsAfter(22 * HOUR)).toEqual([]);
  await inbox.receive(textMessage({ timestamp: now() }));
  expect(await warningsAfter(23 * HOUR - 5 * MINUTE)).toEqual([]);
  expect(await warningsAfter(6 * MINUTE)).toMatchObject([{ wa_id: "12025550142" }]);
  expect(await warningsAfter(MINUTE)).toHaveLength(1);
});

it("raises no warning for a number that has gone direct", async () => {
  const inbox = await openInbox(harness);
  const { db } = harness.services;
  await inbox.receive(
    textMessage({ timestamp: now() }),
    textMessage({ phoneNumberId: "77", timestamp: now() }),
  );
  await db.connection.updateMany({
    where: { workspaceId: inbox.id, phoneNumberId: "77" },
    data: {
      mode: "direct",
      directUrl: "https://example.com/",
      sealedVerifyToken: harness.services.vault.seal("t"),
    },
  });
  await inbox.follow();
  harness.clock.advance(23 * HOUR + MINUTE);
  await raiseDue(harness.services);
  expect(await inbox.raised("conversation.window_expiring")).toMatchObject([
    { phone_number_id: PHONE_NUMBER_ID },
  ]);
  expect(await db.conversation.count({ where: { workspaceId: inbox.id, warnAt: { not: null } } })).toBe(0);
});

it("reports a day's usage once it has ended and the inbox has applied all of it", async () => {
  const inbox = await openInbox(harness);
  harness.clock.advance(DAY - (harness.clock.now().getTime() % DAY) + HOUR);
  const date = harness.clock.now().toISOString().slice(0, 10);
  await inbox.receive(textMessage(), textMessage(), statusUpdate({ status: "sent" }));
  await raiseDue(harness.services);
  await inbox.post(statusUpdate({ errorCode: 131026 }));
  harness.clock.advance(DAY);
  await raiseDue(harness.services);
  expect(await inbox.raised("usage.daily")).toEqual([]);

  await inbox.receive(textMessage());
  await raiseDue(harness.services);
  await raiseDue(harness.services);
  const messages = { received: 2, echoed: 0, sent: 1, delivered: 0, read: 0, failed: 1 };
  expect((await inbox.raised("usage.daily")).map(({ data }) => data)).toEqual([
    { date, phone_number_id: PHONE_NUMBER_ID, messages },
  ]);
});

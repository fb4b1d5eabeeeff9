import { expect, it } from "vitest";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { messageOf, openInbox, reactionTo } from "@/e2e/support/inbox";
import { changeBody, messageItem, numberValue, statusUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { DAY } from "@/lib/base/clock";
import { purge } from "@/lib/data/retention/purge";

const harness = sharedHarness({ queue: "PostgreSQL" });

it("leaves nothing of expired events in the inbox or in any snapshot, and keeps what is younger", async () => {
  const inbox = await openInbox(harness);
  const holding = (marker: string) => tablesHolding(harness.services, marker);
  await inbox.addEndpoint({ format: "cosend", event_types: ["message.*"] });
  const quiet = { from: "19995550123", name: "quietname", text: "quiettext", id: "wamid.quiet" };
  const active = { from: "19995550124", name: "formername", text: "formertext", id: "wamid.former" };
  const threads = [{ id: active.from, messages: [messageItem({ from: active.from, text: "historytext" })] }];
  await inbox.receive(
    textMessage(quiet),
    textMessage(active),
    changeBody("history", numberValue({ history: [{ threads }] })),
  );
  await inbox.waitForDeliveries("status=succeeded", 2);

  harness.clock.advance(60 * DAY);
  const young = statusUpdate({ recipientId: active.from, id: "wamid.young" });
  await inbox.receive(young, messageOf(reactionTo(active.id, "👍"), { from: "111" }));
  await inbox.waitForDeliveries("status=succeeded", 4);
  expect(await holding(active.text)).toContain("snapshots");
  expect(await holding(active.name)).toContain("contacts");
  expect(await holding("historytext")).toContain("messages");

  harness.clock.advance(31 * DAY);
  await purge(harness.services);
  for (const marker of [...Object.values(quiet), active.name, active.text, "historytext"])
    expect(await holding(marker), marker).toEqual([]);
  expect(await inbox.contacts(`q=${active.from}`)).toMatchObject([{ name: null }]);
  expect(await inbox.messages()).toMatchObject([{ wamid: "wamid.young" }]);

  harness.clock.advance(60 * DAY);
  await purge(harness.services);
  const { contact, contactKey, conversation, message, snapshot } = harness.services.db;
  const counts = [
    contact.count(),
    contactKey.count(),
    conversation.count(),
    message.count(),
    snapshot.count(),
  ];
  expect(await Promise.all(counts)).toEqual([0, 0, 0, 0, 0]);
});

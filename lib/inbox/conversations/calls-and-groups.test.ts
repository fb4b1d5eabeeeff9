import { expect, it } from "vitest";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { openInbox } from "@/e2e/support/inbox";
import { changeBody, numberValue } from "@/e2e/support/meta-bodies";
import { inEveryOrder, said, T } from "@/e2e/support/people-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { DAY } from "@/lib/base/clock";
import { purge } from "@/lib/data/retention/purge";

const harness = sharedHarness();
const dayAfter = (seconds: number) => new Date(seconds * 1000 + DAY).toISOString();

const calls = (members: object) => changeBody("calls", numberValue(members));
const callFrom = (from: string, event: string, timestamp: number, direction = "USER_INITIATED") =>
  calls({ calls: [{ id: `wacid.${from}`, from, to: "12025550100", event, direction, timestamp }] });
const answer = (to: string, status: string, timestamp: number) => ({
  id: `wacid.${to}`,
  type: "call",
  recipient_id: to,
  status,
  timestamp,
});

const groupEvent = (field: string, item: object) =>
  changeBody(field, numberValue({ groups: [{ group_id: "1@g.us", ...item }] }));
const created = groupEvent("group_lifecycle_update", {
  type: "group_create",
  subject: "Kitchen",
  timestamp: T,
});
const renamed = (text: string, timestamp: number, isDone = true) =>
  groupEvent("group_settings_update", {
    type: "group_settings_update",
    timestamp,
    group_subject: { text, update_successful: isDone },
  });
const inGroup = () => said({ waId: "111" }, { group_id: "1@g.us" });

it("opens the window when a person calls or accepts a call, and for nothing else of a call", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(
    said({ waId: "111" }),
    callFrom("111", "connect", T + 500),
    callFrom("111", "terminate", T + 900),
    callFrom("12025550100", "connect", T, "BUSINESS_INITIATED"),
    calls({
      statuses: [answer("222", "RINGING", T), answer("222", "ACCEPTED", T + 5), answer("333", "REJECTED", T)],
    }),
  );
  const windows = (await inbox.conversations()).map((each) => [each.contact.wa_id, each.window_expires_at]);
  expect(windows.sort()).toEqual([
    ["111", dayAfter(T + 500)],
    ["222", dayAfter(T + 5)],
  ]);
});

it("gives a group its latest subject in any order of arrival, and finds it by that", async () => {
  for (const bodies of inEveryOrder([created, renamed("Søndag's bakers", T), inGroup()])) {
    const inbox = await openInbox(harness);
    for (const body of [...bodies, renamed("Refused", T + 9, false)]) await inbox.receive(body);
    expect(await inbox.conversations("q=sondag+bak")).toMatchObject([{ group_subject: "Søndag's bakers" }]);
    expect(await inbox.conversations("q=kitchen")).toEqual([]);
    expect((await inbox.raised("conversation.*")).at(-1).data.conversation.group_subject).toBe(
      "Søndag's bakers",
    );
  }
});

it("keeps a subject as long as its conversation, and a conversation as long as its last call", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(created, inGroup(), said({ waId: "222" }));
  harness.clock.advance(60 * DAY);
  await inbox.receive(inGroup(), callFrom("222", "connect", T + 500));
  harness.clock.advance(31 * DAY);
  await purge(harness.services);
  expect(
    (await inbox.conversations()).map((each) => each.group_subject ?? each.contact.wa_id).sort(),
  ).toEqual(["222", "Kitchen"]);

  await inbox.receive(said({ waId: "222" }, {}, "300000000000009"));
  harness.clock.advance(60 * DAY);
  await purge(harness.services);
  expect(await inbox.conversations()).toMatchObject([{ phone_number_id: "300000000000009" }]);
  expect(await tablesHolding(harness.services, "Kitchen")).toEqual([]);
});

import { expect, test } from "vitest";
import { openArchive, withFile } from "@/e2e/support/archive";
import { openInbox, reactionTo } from "@/e2e/support/inbox";
import {
  changeBody,
  manyMessages,
  numberValue,
  PHONE_NUMBER_ID,
  uniqueWamid,
} from "@/e2e/support/meta-bodies";
import { addressBookEntry, batchOf, echoTo, said, statusFor, T, wamidOn } from "@/e2e/support/people-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { automationsFollower } from "@/lib/inbox/automations/follower";
import { followLogs } from "@/lib/log/follow/follow-logs";

const harness = sharedHarness();

const ADA = { waId: "12025550142", userId: "US.1001", name: "Ada" };
const BOB = { waId: "12025550143", userId: "US.1002", name: "Bob" };
const GROUP = "120363000000000001";

test("holds all that an erasure takes of the person, and nothing of anybody else", async () => {
  const shop = await openArchive(harness);
  const photo = withFile(harness.graph, Buffer.from("A photo"), "image", "image/jpeg");
  const [adas, bobs] = [ADA, BOB].map(({ waId }) => wamidOn(waId, "KEY", { groupId: GROUP }));
  const inGroup = { group_id: GROUP };
  const thread = ({ waId, name }: typeof ADA) => ({
    id: waId,
    messages: [
      { id: uniqueWamid(), from: waId, timestamp: T, type: "text", text: { body: `${name} long ago` } },
    ],
  });
  const added = {
    ...inGroup,
    type: "group_participants_add",
    added_participants: [{ wa_id: ADA.waId }, { wa_id: BOB.waId }],
  };
  await shop.receive(
    batchOf(said(ADA), said(BOB), said(ADA, photo.members)),
    echoTo(ADA, { id: "wamid.ECHO", text: { body: "To Ada" } }),
    statusFor(ADA, "wamid.ECHO"),
    said(BOB, { ...inGroup, id: bobs, text: { body: "Bob asks" } }),
    said(ADA, { ...inGroup, id: adas, text: { body: "Ada answers" }, context: { from: BOB.waId, id: bobs } }),
    said(BOB, { ...inGroup, ...reactionTo(adas, "🐙") }),
    said(ADA, { ...inGroup, ...reactionTo(bobs, "🦊") }),
    changeBody("history", numberValue({ history: [{ threads: [thread(ADA), thread(BOB)] }] })),
    changeBody("group_participants_update", numberValue({ groups: [added] })),
    addressBookEntry(ADA.waId, "Ada from the market"),
    JSON.stringify({ odd: [ADA.waId, "Bob"] }),
  );
  await shop.archive();
  const [ada] = await shop.contacts("q=Ada");
  const { status, body, text } = await shop.api("GET", `/v1/contacts/${ada.id}/export`);

  expect(status).toBe(200);
  expect(body.contact).toEqual(ada);
  expect(body.conversations).toEqual(await shop.conversations(`contact_id=${ada.id}`));
  expect(body.messages.map(({ text, type }) => text ?? type).sort()).toEqual([
    "Ada answers",
    "Ada long ago",
    "From Ada",
    "To Ada",
    "image",
  ]);
  expect(body.files).toMatchObject([
    { id: photo.id, size: 7, url: `https://postern.test/v1/media/${photo.id}` },
  ]);
  expect(JSON.stringify(body.events)).toMatch(/🦊.*Ada long ago.*added_participants.*from the market/);
  for (const trace of [BOB.waId, BOB.userId, "Bob", bobs, "🐙", '"raw"']) expect(text).not.toContain(trace);
  expect(body.events.find(({ type }) => type === "meta.unparsed").data).toEqual({ body_base64: null });
  expect((await shop.api("GET", "/v1/audit-log?action=contact.exported")).body.data).toMatchObject([
    { target_id: ada.id, actor: { type: "api_key" } },
  ]);

  const before = await shop.events();
  await shop.api("DELETE", `/v1/contacts/${ada.id}`);
  const after = await shop.events();
  const taken = before.filter(
    ({ data }, index) => JSON.stringify(data) !== JSON.stringify(after[index].data),
  );
  expect(body.events.map(({ id }) => id)).toEqual(
    taken.filter(({ wa_id }) => wa_id !== BOB.waId).map(({ id }) => id),
  );
  expect((await shop.api("GET", `/v1/contacts/${ada.id}/export`)).status).toBe(404);
});

test("is whole past a batch, and is refused while the inbox is being rebuilt", async () => {
  const { api, receive, contacts } = await openInbox(harness);
  await receive(manyMessages(620, { from: ADA.waId }));
  await api("POST", "/v1/automations", {
    name: "Tell",
    event_types: ["message.inbound"],
    actions: [{ type: "alert" }],
  });
  await receive(said(ADA, { id: "wamid.LAST" }), said(BOB));
  await followLogs(harness.services, automationsFollower);
  const path = `/v1/contacts/${(await contacts("q=Ada"))[0].id}/export`;
  const { body } = await api("GET", path);
  expect(new Set(body.messages.map(({ id }) => id)).size).toBe(621);
  expect(body.events.filter(({ type }) => type === "message.inbound")).toHaveLength(621);
  expect(body.automation_runs).toMatchObject([
    { event_id: body.events.find(({ wamid }) => wamid === "wamid.LAST").id },
  ]);

  await api("POST", "/v1/inbox/rebuild");
  expect((await api("GET", path)).body.error.details.reason).toBe("inbox_rebuilding");
});

test("an erasure raises contact.erased for each number that knew the person, with no personal data", async () => {
  const { api, receive, follow, contacts, raised, addEndpoint, deliveries } = await openInbox(harness);
  await receive(said(ADA), said(ADA, {}, "300000000000003"));
  await addEndpoint({ event_types: ["contact.erased"], phone_number_ids: [PHONE_NUMBER_ID] });
  const [{ id }] = await contacts();
  await api("DELETE", `/v1/contacts/${id}`);
  await follow();

  const events = await raised("contact.erased");
  expect(events.map(({ phone_number_id }) => phone_number_id)).toEqual([PHONE_NUMBER_ID, "300000000000003"]);
  expect(events[0].data).toEqual({ contact: { id, merged_ids: [] } });
  expect(JSON.stringify(events)).not.toMatch(/12025550142|US\.1001|Ada/);
  expect(await deliveries()).toMatchObject([{ event_id: events[0].id, status: "pending" }]);
  expect(await contacts()).toEqual([]);
});

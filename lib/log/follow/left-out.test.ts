import { expect, test } from "vitest";
import { openInbox } from "@/e2e/support/inbox";
import { textMessage } from "@/e2e/support/meta-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { tellAlerts } from "@/lib/monitoring/alerts/tell-alerts";
import { followLogs } from "./follow-logs";

const harness = sharedHarness();

/** The inbox, with a bug that one person's events set off. */
const failingOn = (waId: string) => ({
  ...inboxFollower,
  apply(services, db, batch) {
    if (batch.events.some((event) => event.waId === waId)) throw new Error(`Cannot cope with ${waId}`);
    return inboxFollower.apply(services, db, batch);
  },
});

async function withOneLeftOut() {
  const inbox = await openInbox(harness);
  for (const from of ["111", "666", "222"]) await inbox.post(textMessage({ from }));
  // The second time, for the events that the first raised.
  for (let round = 0; round < 2; round++) await followLogs(harness.services, failingOn("666"));
  const get = async (path: string) => (await inbox.api("GET", path)).body;
  const people = async () => (await inbox.contacts()).map(({ wa_id }) => wa_id).sort();
  return { ...inbox, get, people };
}

test("an event that a follower throws on is recorded, shown and alerted, without the error's words", async () => {
  const { get, people, events } = await withOneLeftOut();
  expect(await people()).toEqual(["111", "222"]);
  expect(await get("/v1/inbox")).toMatchObject({ applied_seq: 7, last_seq: 7, left_out: 1 });
  const { data } = await get("/v1/inbox/left-out");
  expect(data).toMatchObject([
    { event_id: (await events())[1].id, seq: 2, type: "message.inbound", is_waiting: false },
  ]);
  expect(data[0].error).toBe("Error in Object.apply");
  await tellAlerts(harness.services);
  expect((await get("/v1/alerts")).data).toMatchObject([
    { kind: "events_left_out", count: 1, title: "1 event was left out of the inbox" },
  ]);
});

test("applying it again fails as before until the bug is mended, and then raises what it should have", async () => {
  const { api, get, people, follow, raised } = await withOneLeftOut();
  expect((await api("POST", "/v1/inbox/left-out/apply")).status).toBe(202);
  expect((await get("/v1/inbox/left-out")).data).toMatchObject([{ is_waiting: true }]);
  await followLogs(harness.services, failingOn("666"));
  expect((await get("/v1/inbox/left-out")).data).toMatchObject([{ seq: 2, is_waiting: false }]);

  await api("POST", "/v1/inbox/left-out/apply");
  await follow();
  expect(await people()).toEqual(["111", "222", "666"]);
  expect((await get("/v1/inbox")).left_out).toBe(0);
  expect((await raised("contact.created")).map(({ wa_id }) => wa_id)).toEqual(["111", "222", "666"]);
});

test("a rebuild applies it in its turn, as new, and what fails only in a rebuild stays quiet later", async () => {
  const { api, get, follow, raised, messages, id } = await withOneLeftOut();
  await api("POST", "/v1/inbox/rebuild");
  await followLogs(harness.services, failingOn("222"));
  expect((await get("/v1/inbox/left-out")).data.map(({ seq }) => seq)).toContain(3);

  await api("POST", "/v1/inbox/left-out/apply");
  await follow();
  expect(await messages()).toHaveLength(3);
  expect(await raised("contact.created")).toHaveLength(3);
  expect(await harness.services.db.usageDay.findMany({ where: { workspaceId: id } })).toMatchObject([
    { received: 3 },
  ]);
});

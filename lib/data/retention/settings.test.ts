import { expect, test } from "vitest";
import { openInbox } from "@/e2e/support/inbox";
import { manyMessages, textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness, takeFromBacklog } from "@/e2e/support/pipeline";
import { DAY } from "@/lib/base/clock";
import { endAll } from "@/lib/delivery/backlog/settle";
import { eraseExpired } from "./expire-events";

const harness = sharedHarness();

test("changes one setting at a time, in one workspace", async () => {
  const [{ api }, other] = [await harness.addWorkspace(), await harness.addWorkspace()];
  await api("PATCH", "/v1/settings", {
    alert_emails: [
      " Ops@Example.com ",
      "ops@example.com",
      '"Ops, EU" <ops@example.com>',
      "mailto:ops@example.com",
    ],
  });
  expect((await api("PATCH", "/v1/settings", { retention_days: 30 })).body).toMatchObject({
    retention_days: 30,
    alert_emails: ["ops@example.com"],
  });
  expect((await other.api("GET", "/v1/settings")).body).toMatchObject({
    retention_days: 90,
    alert_emails: [],
    mail_configured: false,
    storage: { events: 0, stubs: 0, oldest_event_at: null, estimated_bytes: 0 },
  });
});

test("names every bad field", async () => {
  const { api } = await harness.addWorkspace();
  const { status, body } = await api("PATCH", "/v1/settings", {
    retention_days: 45,
    alert_emails: ["nobody", "al@example.com, Jo <jo@example.com>"],
  });
  expect(status).toBe(422);
  expect(body.error.details.fields).toMatchObject([
    { path: "retention_days", message: "Use 7, 30, 90, 180 or 365." },
    { path: "alert_emails.0" },
    { path: "alert_emails.1" },
  ]);
});

test("previews what a shorter window erases, and then erases that", async () => {
  const { api, post, addEndpoint } = await openPipeline(harness);
  await post(manyMessages(2));
  harness.clock.advance(60 * DAY);
  await post(manyMessages(1));
  await addEndpoint();
  await post(manyMessages(3));
  harness.clock.advance(40 * DAY);
  await post(manyMessages(5));
  const preview = async (days: number) =>
    (await api("GET", `/v1/settings/retention-preview?retention_days=${days}`)).body;

  expect(await preview(30)).toMatchObject({ events_erased: 4, deliveries_cancelled: 3 });
  expect(await preview(365)).toMatchObject({ events_erased: 0, deliveries_cancelled: 0 });
  const { storage } = (await api("GET", "/v1/settings")).body;
  expect(storage).toMatchObject({ events: 9, stubs: 2 });
  expect(storage.estimated_bytes).toBeGreaterThan(0);
  expect((await api("PATCH", "/v1/settings", { retention_days: 30 })).body.storage).toMatchObject({
    events: 5,
    stubs: 6,
  });
});

test("the preview counts the conversations, contacts and dead deliveries that the purge then takes", async () => {
  const inbox = await openInbox(harness);
  const { services, clock } = harness;
  const endpoint = await inbox.addEndpoint({ event_types: ["message.inbound"] });
  const from = (from: string, name = "Jo") =>
    textMessage({ from, name, timestamp: Math.floor(clock.now().getTime() / 1000) });
  await inbox.receive(from("15550001"), from("15550002", 'a\0"\\u'), from("15550003"));
  clock.advance(40 * DAY);
  await inbox.receive(from("15550003"), from("15550004"));
  await endAll(services.db, inbox.id, await takeFromBacklog(services, endpoint.id), {
    status: "dead",
    at: clock.now(),
  });

  expect((await inbox.api("GET", "/v1/settings/retention-preview?retention_days=30")).body).toMatchObject({
    days_in_force: 90,
    conversations_erased: 2,
    contacts_erased: 2,
    dead_deliveries_lost: 3,
  });
  const kept = async () => [(await inbox.conversations()).length, (await inbox.contacts()).length];
  expect(await kept()).toEqual([4, 4]);
  await inbox.api("PATCH", "/v1/settings", { retention_days: 30 });
  while (await eraseExpired(services, inbox.id));
  expect(await kept()).toEqual([2, 2]);
});

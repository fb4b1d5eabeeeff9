import { expect, test } from "vitest";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { manyMessages, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { addWorker, openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { after, DAY, MINUTE } from "@/lib/base/clock";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { followLogs } from "@/lib/log/follow/follow-logs";
import { eraseExpired } from "./expire-events";
import { purge } from "./purge";

const harness = sharedHarness();

test("leaves nothing of an expired message in any table", async () => {
  const { api, post, addEndpoint, deliveries, waitForDeliveries } = await openPipeline(harness);
  const markers = {
    text: "marker-of-the-text",
    name: "Marker Of The Name",
    from: "19995550123",
    idPrefix: "wamid.marker",
  };
  const { receiver } = await addEndpoint();
  receiver.onEvent = { status: 200, headers: { "x-echo": markers.text }, body: markers.text };
  const worker = await addWorker(harness);
  await post(manyMessages(3, markers));
  await waitForDeliveries("status=succeeded&event_type=message.inbound", 3);
  await worker.stop();
  await followLogs(harness.services, inboxFollower);
  const [{ id }] = await deliveries("event_type=message.inbound");
  const replay = () => api("POST", `/v1/webhook-deliveries/${id}/replay`, {}, { "idempotency-key": "once" });
  expect(await tablesHolding(harness.services, markers.text)).toEqual(
    expect.arrayContaining(["attempts", "bodies", "events"]),
  );
  expect(await tablesHolding(harness.services, markers.name)).toContain("contacts");

  harness.clock.advance(90 * DAY - 10 * MINUTE);
  expect((await replay()).text).toContain(markers.text);
  await post(manyMessages(2, { text: "marker-of-a-later-text" }));
  harness.clock.advance(20 * MINUTE);
  await purge(harness.services);

  for (const marker of Object.values(markers))
    expect(await tablesHolding(harness.services, marker), marker).toEqual([]);
  expect((await replay()).body.error.details.reason).toBe("payload_expired");
  expect(await tablesHolding(harness.services, "marker-of-a-later-text")).toEqual(
    expect.arrayContaining(["bodies", "events"]),
  );
});

test("cancels unfinished deliveries, and alerts once however many purges run", async () => {
  const { id, api, post, addEndpoint } = await openPipeline(harness);
  const endpoint = await addEndpoint();
  await api("PATCH", endpoint.path, { status: "disabled" });
  await post(manyMessages(700));
  harness.clock.advance(90 * DAY + MINUTE);
  await Promise.all([purge(harness.services), purge(harness.addServices())]);

  expect((await endpoint.read()).backlog.size).toBe(0);
  expect((await api("GET", "/v1/webhook-deliveries?limit=1")).body.data).toMatchObject([
    { status: "cancelled", cancel_reason: "payload_expired" },
  ]);
  expect(await harness.services.db.alertTopic.findMany({ where: { workspaceId: id } })).toMatchObject([
    { kind: "deliveries_expired", subjectId: endpoint.id, untold: 700 },
  ]);
});

test("keeps a stub for 30 days, then nothing, and seq goes on", async () => {
  const { id: workspaceId, api, post, addEndpoint, deliveries } = await openPipeline(harness);
  const { db } = harness.services;
  const endpoint = await addEndpoint();
  const body = templateUpdate();
  await post(body);
  const [{ id, event_id }] = await deliveries();
  await api("POST", `/v1/webhook-deliveries/${id}/replay`);
  await api("POST", `${endpoint.path}/replay`);

  harness.clock.advance(119 * DAY);
  await purge(harness.services);
  await post(body);
  expect((await api("GET", "/v1/events")).body.data).toMatchObject([
    {
      id: event_id,
      seq: 1,
      type: "template.status_updated",
      erased: true,
      data: null,
      raw: null,
      dedupe_key: null,
    },
  ]);

  harness.clock.advance(2 * DAY);
  await purge(harness.services);
  const where = { where: { workspaceId } };
  const counts = [
    db.event.count(where),
    db.body.count(where),
    db.delivery.count(where),
    db.attempt.count(where),
    db.replay.count(where),
  ];
  expect(await Promise.all(counts)).toEqual([0, 0, 0, 0, 0]);
  await post(templateUpdate());
  expect((await api("GET", "/v1/events?since=1")).body.data).toMatchObject([{ seq: 2 }]);

  expect(await db.auditEntry.count(where)).toBeGreaterThan(0);
  harness.clock.advance(275 * DAY);
  await purge(harness.services);
  expect(await db.auditEntry.count(where)).toBe(0);
});

test("a longer window does not bring back what was erased", async () => {
  const { api, post, addEndpoint } = await openPipeline(harness);
  await post(templateUpdate());
  const endpoint = await addEndpoint();
  harness.clock.advance(91 * DAY);
  await purge(harness.services);
  const { body } = await api("PATCH", "/v1/settings", { retention_days: 365 });

  expect(body.storage).toMatchObject({ events: 0, stubs: 1 });
  expect((await api("GET", "/v1/events?since=0")).body.error.details).toMatchObject({
    reason: "payload_expired",
    since: 1,
  });
  expect((await api("POST", `${endpoint.path}/replay`)).body.error.details.reason).toBe("payload_expired");
});

test("after a purge under a clock that ran a year ahead, a new event is kept and can be sent", async () => {
  const { id, post, addEndpoint, api, deliveries } = await openPipeline(harness);
  await addEndpoint();
  await post(textMessage());
  const ahead = { now: () => after(harness.clock.now(), 365 * DAY) };
  await eraseExpired({ ...harness.services, clock: ahead }, id);
  await post(textMessage({ text: "After the leap" }));

  await eraseExpired(harness.services, id);
  const [latest] = await deliveries();
  expect((await api("POST", `/v1/webhook-deliveries/${latest.id}/replay`)).body.status).toBe("succeeded");
  expect((await api("GET", "/v1/events")).body.data).toMatchObject([
    { data: { message: { text: { body: "After the leap" } } } },
    { erased: true },
  ]);
});

test("under a window of 7 days, Meta's last retry is still known for a repeat", async () => {
  const { api, post } = await openPipeline(harness);
  expect((await api("PATCH", "/v1/settings", { retention_days: 7 })).body.retention_days).toBe(7);
  const body = textMessage({ text: "marker-of-a-week" });
  await post(body);
  harness.clock.advance(8 * DAY);
  await purge(harness.services);

  expect(await post(body)).toBe(200);
  expect((await api("GET", "/v1/events")).body.data).toMatchObject([{ seq: 1, erased: true }]);
  expect(await tablesHolding(harness.services, "marker-of-a-week")).toEqual([]);
});

import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { administer, createTestDatabase } from "@/e2e/support/database";
import { startHarness, type Harness } from "@/e2e/support/harness";
import { textMessage } from "@/e2e/support/meta-bodies";
import { addWorker, openPipeline, type Pipeline } from "@/e2e/support/pipeline";
import { after, DAY, HOUR, MINUTE } from "@/lib/base/clock";
import { withConnection } from "@/lib/base/db/connect";
import { migrateDatabase } from "@/lib/base/db/migrate";
import { applyMigration, bundledMigrations } from "@/lib/base/db/migrations";
import { restartFutureHorizons } from "@/lib/delivery/backlog/clock-jumps";
import { toEndpointTime } from "@/lib/delivery/backlog/endpoint-clock";
import { advanceLines } from "@/lib/delivery/backlog/lines";
import { buryBehindCircuit } from "@/lib/delivery/sending/bury-behind-circuit";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { raiseDue } from "@/lib/inbox/projection/raise-due";
import { followLogs } from "@/lib/log/follow/follow-logs";
import { checkConditions } from "@/lib/monitoring/alerts/check-conditions";
import { tellAlerts } from "@/lib/monitoring/alerts/tell-alerts";
import { CHORES } from "@/workers/chores";
import { recordTime, watchClock } from "./watch-clock";

// The record is one for the whole database, so no two tests share one.
let harness: Harness;
beforeEach(async () => {
  harness = await startHarness();
  await recordTime(harness.services);
});
afterEach(() => harness.stop());

const YEAR = 365 * DAY;

async function runChores() {
  for (const { run } of CHORES) await run(harness.services);
}

async function jump(milliseconds: number) {
  harness.clock.advance(milliseconds);
  await recordTime(harness.services);
}

async function alertsOf({ api }: Pipeline) {
  await checkConditions(harness.services);
  await tellAlerts(harness.services);
  return (await api("GET", "/v1/alerts")).body.data.map(({ kind }: any) => kind);
}

const keptEvents = ({ id }: Pipeline) =>
  harness.services.db.event.count({
    where: { workspaceId: id, type: "message.inbound", data: { not: null } },
  });

test("a start with the clock a year ahead erases nothing, says so, and leaves no trace in the log", async () => {
  const pipeline = await openPipeline(harness);
  const { api, post, events } = pipeline;
  await post(textMessage());
  await followLogs(harness.services, inboxFollower);
  const before = await events();

  // The purge may come before any worker has looked at the clock.
  harness.clock.advance(YEAR);
  await runChores();
  await recordTime(harness.services);
  await runChores();
  await raiseDue(harness.services);
  expect(await alertsOf(pipeline)).toEqual(["clock_leapt"]);
  expect((await api("GET", "/v1/status")).body.clock.leap).not.toBeNull();

  await jump(-YEAR);
  await runChores();
  expect(await events()).toEqual(before);
  expect((await api("GET", "/v1/status")).body.clock).toMatchObject({ leap: null, log_ahead_until: null });
  expect((await api("GET", "/v1/stats")).body.received).toBe(before.length);
});

test("the purge goes on once a leap has lasted a day, which a second leap does not bring nearer", async () => {
  const pipeline = await openPipeline(harness);
  await pipeline.post(textMessage());
  for (const step of [YEAR, YEAR, DAY - MINUTE]) await jump(step);
  await runChores();
  expect(await keptEvents(pipeline)).toBe(1);
  await jump(2 * MINUTE);
  await runChores();
  expect(await keptEvents(pipeline)).toBe(0);
});

test("an owner whose own clock agrees lets the purge go on, in that workspace alone", async () => {
  const [mine, theirs] = [await openPipeline(harness), await openPipeline(harness)];
  for (const { post } of [mine, theirs]) await post(textMessage());
  await jump(YEAR);
  const confirm = (now: Date) => mine.api("POST", "/v1/settings/confirm-clock", { now: now.toISOString() });
  expect((await confirm(new Date())).body.error.code).toBe("conflict");
  expect((await confirm(harness.clock.now())).body.leap).toBeNull();
  await runChores();
  expect([await keptEvents(mine), await keptEvents(theirs)]).toEqual([0, 1]);
});

test("a delivery that waited is sent during a leap, not cancelled as expired", async () => {
  const { post, addEndpoint, deliveryThat } = await openPipeline(harness);
  await addEndpoint();
  await post(textMessage());
  harness.clock.advance(YEAR);
  await addWorker(harness);
  await deliveryThat({ status: "succeeded" });
});

test("a jump ahead kills no delivery, and the jump back leaves none waiting for the future", async () => {
  const { post, addEndpoint, deliveryThat, jumpTo } = await openPipeline(harness);
  const { receiver } = await addEndpoint();
  receiver.onEvent = 500;
  await addWorker(harness);
  await post(textMessage());
  await deliveryThat({ attempt_count: 1 });

  // One attempt before any worker has looked at the clock, and one after.
  await jumpTo(after(harness.clock.now(), 2 * DAY));
  const { next_attempt_at } = await deliveryThat({ attempt_count: 2, status: "failed" });
  await recordTime(harness.services);
  await jumpTo(next_attempt_at);
  await deliveryThat({ attempt_count: 3, status: "failed" });

  await jump(-2 * DAY);
  await deliveryThat({ attempt_count: 4, status: "failed" });
  await restartFutureHorizons(harness.services.hotSql, harness.clock);

  // Time that the workers saw pass does count.
  for (let passed = 0; passed < DAY + HOUR; passed += 25 * MINUTE) await jump(25 * MINUTE);
  await deliveryThat({ status: "dead" });
});

test("a tick that read the clock while it was ahead kills nothing that came after it went back", async () => {
  const { id: workspaceId, post, addEndpoint, deliveryThat } = await openPipeline(harness);
  const { id: endpointId } = await addEndpoint();
  const circuit = { circuitOpenedAt: harness.clock.now(), nextProbeAt: harness.clock.now() };
  await harness.services.db.endpoint.update({ where: { id: endpointId }, data: circuit });
  await jump(2 * DAY);
  const ahead = harness.clock.now();
  harness.clock.advance(-2 * DAY);
  await post(textMessage());
  await expect(
    buryBehindCircuit(harness.services, { workspaceId, endpointId, leaseId: 1 }, ahead),
  ).rejects.toThrow("The clock jumped");
  await deliveryThat({ status: "pending" });
});

test.each([2 * DAY, YEAR, 2 * YEAR])(
  "a horizon that begins while the clock is back, unrecorded, outlasts a jump ahead of %i ms",
  async (aheadMs) => {
    const { id: workspaceId, post, addEndpoint } = await openPipeline(harness);
    const { id: endpointId } = await addEndpoint({ ordering: "conversation" });
    const { db, hotSql } = harness.services;
    await post(textMessage());
    await jump(YEAR);
    harness.clock.advance(-YEAR);
    const now = harness.clock.now();
    // Both ways to begin untried: at the front of a line that was held up, and in a commit.
    const line = Number((await db.backlogEntry.findFirstOrThrow({ where: { endpointId } })).line);
    await advanceLines(hotSql, endpointId, { lines: [line], heldUp: [line] }, now);
    await post(textMessage({ from: "15550009999" }));
    await db.endpoint.update({ where: { id: endpointId }, data: { circuitOpenedAt: now, nextProbeAt: now } });

    const bury = () =>
      buryBehindCircuit(harness.services, { workspaceId, endpointId, leaseId: 1 }, harness.clock.now());
    harness.clock.advance(aheadMs);
    await bury();
    await recordTime(harness.services);
    await bury();
    expect(await db.backlogEntry.count({ where: { endpointId, dueAt: { not: null } } })).toBe(2);
  },
);

test("a jump that is over before it could be recorded leaves nothing waiting for the future", async () => {
  const { post, addEndpoint, deliveryThat } = await openPipeline(harness);
  await addEndpoint();
  harness.clock.advance(2 * DAY);
  await post(textMessage());
  const watching = watchClock(harness.services);
  harness.clock.advance(-2 * DAY);
  await expect
    .poll(async () => new Date((await deliveryThat({})).next_attempt_at) <= harness.clock.now())
    .toBe(true)
    .finally(() => watching.stop());
});

test("a backlog's horizons are mended apart from the record of the time, which would else miss the next jump", async () => {
  const { post, addEndpoint } = await openPipeline(harness);
  const { id } = await addEndpoint();
  const { db } = harness.services;
  const waiting = () => db.backlogEntry.findFirstOrThrow({ where: { endpointId: id } });
  await post(textMessage());
  const { horizonFrom } = await waiting();
  await jump(YEAR);
  await jump(-YEAR);
  expect(await waiting()).toMatchObject({ horizonFrom });

  harness.onStop(watchClock(harness.services).stop);
  const endpoint = await db.endpoint.findUniqueOrThrow({ where: { id } });
  const startsIn = async () => (await waiting()).horizonFrom - toEndpointTime(endpoint, harness.clock.now());
  await expect.poll(async () => Math.abs(await startsIn())).toBeLessThan(MINUTE);
});

test("a machine whose clock differs from another's is no jump", async () => {
  const { addEndpoint } = await openPipeline(harness);
  const { id } = await addEndpoint();
  const clock = { now: () => after(harness.clock.now(), 2 * HOUR) };
  const stoppedMs = async () =>
    (await harness.services.db.endpoint.findUniqueOrThrow({ where: { id } })).stoppedMs;
  const before = await stoppedMs();
  await recordTime({ ...harness.services, clock }, clock.now());
  expect(await stoppedMs()).toBe(before);
});

test("events that were stored by a clock that ran ahead hold the log's time there, and an alert says so", async () => {
  const pipeline = await openPipeline(harness);
  const { api, post, addEndpoint, deliveryThat } = pipeline;
  await jump(2 * DAY);
  await post(textMessage());
  await jump(-2 * DAY);
  await addEndpoint();
  await addWorker(harness);
  await post(textMessage());

  const delivery = await deliveryThat({ status: "succeeded" });
  expect(new Date(delivery.created_at) <= harness.clock.now()).toBe(true);
  const [newest] = (await api("GET", "/v1/events")).body.data;
  expect((await api("GET", "/v1/status")).body.clock.log_ahead_until).toBe(newest.created_at);
  await expect.poll(() => alertsOf(pipeline)).toEqual(["clock_behind"]);
});

test("a delivery that was stored under a clock that no worker saw go ahead or come back is sent when one starts", async () => {
  const { post, addEndpoint, deliveryThat } = await openPipeline(harness);
  await addEndpoint();
  harness.clock.advance(2 * DAY);
  await post(textMessage());
  harness.clock.advance(-2 * DAY);
  await addWorker(harness);
  harness.onStop(watchClock(harness.services).stop);

  expect((await deliveryThat({ status: "succeeded" })).attempts).toHaveLength(1);
});

test("an upgrade mends a purge mark in the future, and knows when the first release last ran", async () => {
  const { url, drop } = await createTestDatabase({ migrated: false });
  onTestFinished(drop);
  await withConnection(url, "migrated", async (client) => {
    for (const name of await bundledMigrations()) if (name < "20261229") await applyMigration(client, name);
    await client.query(`
      WITH made AS (INSERT INTO workspaces (id, name, created_at) VALUES (gen_random_uuid(), 'Shop', now()) RETURNING id),
      head AS (INSERT INTO log_heads (workspace_id, last_event_at) SELECT id, '2026-01-02Z' FROM made)
      INSERT INTO purge_marks (workspace_id, expired_before) SELECT id, now() + interval '275 days' FROM made`);
  });
  await migrateDatabase(url);
  expect(
    await administer(
      "SELECT expired_before < now() + interval '1 s' AS mended, trusted_at FROM purge_marks, clock_record",
      url,
    ),
  ).toEqual([{ mended: true, trusted_at: new Date("2026-01-02Z") }]);
});

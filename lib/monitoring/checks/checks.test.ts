import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { templateUpdate } from "@/e2e/support/meta-bodies";
import { monitorOnce } from "@/e2e/support/on-call";
import { openPipeline, sharedHarness, takeFromBacklog } from "@/e2e/support/pipeline";
import { raiseAlert } from "@/lib/base/alerting/raise-alert";
import { DAY, HOUR, MINUTE } from "@/lib/base/clock";
import { Counter } from "@/lib/base/counting/counter";
import { endAll } from "@/lib/delivery/backlog/settle";
import { diskCheck, measureDisk } from "./disk";

const WINDOW = 15 * MINUTE;
const GB = 1e9;
const harness = sharedHarness();

async function openWatched() {
  const pipeline = await openPipeline(harness);
  return {
    ...pipeline,
    async openKinds(afterMs = 0) {
      await monitorOnce(harness, afterMs);
      return (await pipeline.api("GET", "/v1/alerts?status=open")).body.data.map(({ kind }: any) => kind);
    },
  };
}

test("a backlog is old after the endpoint's minutes, which a pause does not use up", async () => {
  const { api, post, addEndpoint, openKinds } = await openWatched();
  const { path, backlog_alert_minutes } = await addEndpoint();
  expect(backlog_alert_minutes).toBe(60);
  await post(templateUpdate());
  await api("PATCH", path, { status: "disabled" });
  expect(await openKinds(DAY)).toEqual([]);
  await api("PATCH", path, { status: "active" });
  expect(await openKinds(59 * MINUTE)).toEqual([]);
  expect(await openKinds(2 * MINUTE)).toEqual(["backlog_old"]);
  await api("PATCH", path, { backlog_alert_minutes: null });
  expect(await openKinds()).toEqual([]);
});

test("dead deliveries are one open alert, with digests that follow it, until they are dealt with", async () => {
  const { id, api, post, addEndpoint, openKinds } = await openWatched();
  const endpoint = await addEndpoint();
  for (let round = 0; round < 2; round++) {
    await post(templateUpdate());
    const rows = await takeFromBacklog(harness.services, endpoint.id);
    await endAll(harness.services.db, id, rows, { status: "dead", at: harness.clock.now() });
    expect(await openKinds(WINDOW)).toEqual(["deliveries_dead"]);
  }
  const [digest, alert] = (await api("GET", "/v1/alerts")).body.data;
  expect(digest.follows).toBe(alert.id);
  await api("POST", `${endpoint.path}/dismiss-dead`);
  expect(await openKinds()).toEqual([]);
});

test("an endpoint that has collected for a window while unverified is an alert, until it is verified", async () => {
  const { api, post, addEndpoint, openKinds } = await openWatched();
  const { path, receiver } = await addEndpoint();
  const answerPing = receiver.onPing;
  receiver.onPing = 500;
  await api("PATCH", path, { url: `${receiver.url}/moved` });
  expect(await openKinds(DAY)).toEqual([]);
  await post(templateUpdate());
  expect(await openKinds(WINDOW - MINUTE)).toEqual([]);
  expect(await openKinds(MINUTE)).toEqual(["endpoint_unverified"]);
  receiver.onPing = answerPing;
  await api("POST", `${path}/verify`);
  expect(await openKinds()).toEqual([]);
});

test("the queue has stalled when a worker has long been alive, and what is due meets no attempt", async () => {
  const { id, post, addEndpoint, openKinds } = await openWatched();
  const { db } = harness.services;
  const endpoint = await addEndpoint();
  await post(templateUpdate());
  onTestFinished(async () => void (await db.workerHeartbeat.deleteMany()));
  await db.$executeRaw`INSERT INTO worker_heartbeats (id, beat_at, alive_since) VALUES (gen_random_uuid(), now() + interval '1 hour', now())`;
  expect(await openKinds(2 * MINUTE)).toEqual([]);
  await db.$executeRaw`UPDATE worker_heartbeats SET alive_since = now() - interval '1 hour'`;
  expect(await openKinds()).toEqual(["queue_stalled"]);

  const counter = new Counter(id);
  counter.add(endpoint.id, harness.clock.now().getTime(), "attempt:200");
  await db.$queryRaw(counter.toSql());
  expect(await openKinds()).toEqual([]);
});

test("a disk is low under a tenth free, or when a steady rate fills it within three days", async () => {
  const { api, openKinds } = await openWatched();
  const real = await measureDisk(harness.services.config.dataDir);
  expect(real!.freeBytes).toBeGreaterThan(0);
  expect(real!.totalBytes).toBeGreaterThan(real!.freeBytes);

  let freeBytes = 11 * GB;
  const check = diskCheck(harness.services, async () => ({ freeBytes, totalBytes: 100 * GB }));
  async function after(milliseconds: number, change: number) {
    harness.clock.advance(milliseconds);
    freeBytes += change * GB;
    await check();
    return openKinds();
  }
  expect(await after(0, 0)).toEqual([]);
  expect(await after(MINUTE, -2)).toEqual(["disk_low"]);
  expect(await after(MINUTE, 60)).toEqual([]);

  // One large file is no trend.
  for (const change of [0, 0, -10, 0]) expect(await after(change ? HOUR : 4 * HOUR, change)).toEqual([]);
  await after(DAY, 0);
  await after(HOUR, -1);
  expect(await after(HOUR, -1)).toEqual(["disk_low"]);
  expect((await api("GET", "/v1/alerts")).body.data[0].title).toMatch(
    /^The disk will be full in about 5[78] h$/,
  );
});

test("an automation's alert resolves once a window has passed without another", async () => {
  const { id: workspaceId, openKinds } = await openWatched();
  const raise = () =>
    raiseAlert(harness.services.db, { workspaceId, kind: "automation", subjectId: "a", name: "Opt-out" });
  await raise();
  expect(await openKinds()).toEqual(["automation"]);
  await raise();
  expect(await openKinds(WINDOW)).toEqual(["automation"]);
  expect(await openKinds(WINDOW)).toEqual([]);
});

test("a round takes as many statements with 1,000 idle workspaces as with a few", async () => {
  const query = vi.spyOn(pg.Client.prototype, "query");
  onTestFinished(() => query.mockRestore());
  async function statementsOfRound() {
    await monitorOnce(harness);
    query.mockClear();
    await monitorOnce(harness);
    return query.mock.calls.filter(([statement]) => typeof statement !== "string").length;
  }
  const few = await statementsOfRound();
  await harness.services.db.$executeRaw`
    WITH added AS (
      INSERT INTO workspaces (id, name, created_at) SELECT gen_random_uuid(), 'Idle', now() FROM generate_series(1, 1000) RETURNING id
    )
    INSERT INTO log_heads (workspace_id) SELECT id FROM added`;
  expect(few).toBeGreaterThan(5);
  expect(await statementsOfRound()).toBe(few);
});

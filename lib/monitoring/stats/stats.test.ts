import { expect, test } from "vitest";
import { templateUpdate } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness, takeFromBacklog, type Pipeline } from "@/e2e/support/pipeline";
import { handleMetrics } from "@/lib/api/handlers/handle-metrics";
import { DAY } from "@/lib/base/clock";
import { endAll } from "@/lib/delivery/backlog/settle";
import { foldStats } from "./fold-stats";
import { flushIngestMeter } from "./ingest-meter";
import { purgeStats } from "./purge-stats";

const TOKEN = "a-token-for-prometheus";
const harness = sharedHarness({ env: { POSTERN_METRICS_TOKEN: TOKEN } });

async function withDeadDeliveries(count: number) {
  const pipeline = await openPipeline(harness);
  const endpoint = await pipeline.addEndpoint();
  for (let posted = 0; posted < count; posted++) await pipeline.post(templateUpdate());
  const rows = await takeFromBacklog(harness.services, endpoint.id);
  await endAll(harness.services.db, pipeline.id, rows, { status: "dead", at: harness.clock.now() });
  return { pipeline, endpoint };
}

const needingAttention = async ({ api }: Pipeline) => (await api("GET", "/v1/status")).body.endpoints[0].dead;

test("metrics add up the POSTs of every process, and every process reports the same", async () => {
  const pipeline = await openPipeline(harness);
  const endpoint = await pipeline.addEndpoint();
  const other = harness.addServices();
  const body = templateUpdate();
  await pipeline.post(body);
  await pipeline.post(body, { through: other });
  await pipeline.post(body, { through: other, secret: "wrong" });
  await Promise.all([harness.services, other].map(flushIngestMeter));

  const labels = `workspace="${pipeline.id}",endpoint="${endpoint.id}"`;
  for (const services of [harness.services, other]) {
    const answer = await handleMetrics(services, `Bearer ${TOKEN}`);
    expect(answer.headers["Content-Type"]).toContain("version=0.0.4");
    expect(answer.body.toString().split("\n")).toEqual(
      expect.arrayContaining([
        'postern_ingest_requests_total{status="200"} 2',
        'postern_ingest_requests_total{status="401"} 1',
        "# TYPE postern_ingest_duration_seconds histogram",
        'postern_ingest_duration_seconds_bucket{le="+Inf"} 3',
        `postern_events_total{workspace="${pipeline.id}"} 1`,
        `postern_duplicate_events_total{workspace="${pipeline.id}"} 1`,
        `postern_backlog_deliveries{${labels}} 1`,
        `postern_circuit_open{${labels}} 0`,
        `postern_follower_lag_events{workspace="${pipeline.id}",follower="inbox"} 1`,
        "postern_workers_alive 0",
      ]),
    );
    await foldStats(services);
  }
});

test("metrics need their own token, and are off without one", async () => {
  const { services } = harness;
  const { key } = await harness.addWorkspace();
  for (const authorization of [null, "Bearer ", `Bearer ${key}`, TOKEN])
    expect((await handleMetrics(services, authorization)).status).toBe(401);
  const off = { ...services, config: { ...services.config, metricsToken: undefined } };
  expect((await handleMetrics(off, `Bearer ${TOKEN}`)).status).toBe(404);
});

test("one workspace's statistics show nothing of another's", async () => {
  const { endpoint } = await withDeadDeliveries(1);
  const { api } = await harness.addWorkspace();
  const { body } = await api("GET", `/v1/stats?endpoint_id=${endpoint.id}`);
  expect(body).toMatchObject({
    received: 0,
    deliveries: 0,
    endpoints: [],
    latency_ms: null,
    interval: "15m",
  });
  expect((await api("POST", `${endpoint.path}/dismiss-dead`)).status).toBe(404);
});

test.each([
  ["from=2026-12-02&to=2026-12-01", "from: Use a time before to."],
  ["from=2020-01-01&interval=1m", "interval: Use 1d or longer"],
  ["interval=often", "interval: Use one of"],
  ["to=9999-01-01&from=2020-01-01", "to: Use a shorter range"],
])("refuses %s", async (query, message) => {
  const { api } = await harness.addWorkspace();
  const { status, body } = await api("GET", `/v1/stats?${query}`);
  expect([status, body.error.message]).toEqual([422, expect.stringContaining(message)]);
});

test("dismissed deliveries need no attention, and stay dead", async () => {
  const { pipeline, endpoint } = await withDeadDeliveries(3);
  const late = await pipeline.api("POST", `${endpoint.path}/dismiss-dead`, { at_most: 2 });
  expect([late.status, late.body.error.details]).toEqual([409, { reason: "count_changed", matching: 3 }]);
  expect(await needingAttention(pipeline)).toBe(3);
  expect((await pipeline.api("POST", `${endpoint.path}/dismiss-dead`, { at_most: 3 })).body).toEqual({
    dismissed: 3,
  });
  expect((await pipeline.api("POST", `${endpoint.path}/dismiss-dead`)).body).toEqual({ dismissed: 0 });
  expect(await needingAttention(pipeline)).toBe(0);
  expect((await pipeline.api("GET", "/v1/stats")).body).toMatchObject({ dead: 3, recovered: 0 });
});

test("what can no longer be replayed needs no attention, and old buckets go", async () => {
  const { pipeline } = await withDeadDeliveries(3);
  const { services, clock } = harness;
  const where = { workspaceId: pipeline.id };
  await services.db.event.updateMany({ where: { ...where, seq: 1 }, data: { data: null } });
  const after = async (days: number) => {
    await foldStats(services);
    clock.advance(days * DAY);
    await purgeStats(services);
    const buckets = await services.db.statBucket.findMany({ where, distinct: "widthMs" });
    return { dead: await needingAttention(pipeline), widths: buckets.length };
  };
  expect(await after(1)).toEqual({ dead: 2, widths: 4 });
  expect(await after(90)).toEqual({ dead: 0, widths: 2 });
  expect(await after(310)).toEqual({ dead: 0, widths: 0 });
});

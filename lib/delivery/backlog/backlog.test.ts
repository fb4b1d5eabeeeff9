import { expect, test } from "vitest";
import { manyMessages } from "@/e2e/support/meta-bodies";
import { finishTasks, openPipeline, sharedHarness, takeFromBacklog } from "@/e2e/support/pipeline";
import { after, HOUR, MINUTE } from "@/lib/base/clock";
import { recordOutcomes } from "@/lib/delivery/sending/record-outcomes";
import { lease } from "./lease";
import { releaseBacklog } from "./release";
import { settle } from "./settle";

const harness = sharedHarness();

async function withBacklog(size: number) {
  const pipeline = await openPipeline(harness);
  const endpoint = await pipeline.addEndpoint();
  for (let left = size; left > 0; left -= 1000) await pipeline.post(manyMessages(Math.min(left, 1000)));
  const holder = { workspaceId: pipeline.id, endpointId: endpoint.id, leaseId: 7 };
  /** Gives each delivery a row of its own, as a first attempt does. */
  async function unbundle() {
    const { services, clock } = harness;
    const next = { dueAt: clock.now(), horizonFrom: clock.now() };
    const settlements = (await takeFromBacklog(services, endpoint.id)).map((row) => ({ row, next }));
    await settle(services.db, pipeline.id, settlements, clock.now());
  }
  const countOf = (status) =>
    harness.services.db.delivery.count({ where: { endpointId: endpoint.id, status } });
  return { ...pipeline, endpoint, holder, countOf, unbundle };
}

async function leaseSome(holder, choice, limit: number) {
  const now = harness.clock.now();
  const end = after(now, MINUTE);
  const terms = {
    choice,
    now,
    limit,
    maxBytes: 1e7,
    includeRaw: false,
    throughSeq: 1e9,
    reserved: { live: 0, replay: 0 },
    isOrdered: false,
    firstLeaseEnd: end,
    retryLeaseEnd: end,
  };
  return (await lease(harness.services.hotSql, holder, terms)).rows;
}

const change = (endpointId: string, eventSeq, data) =>
  harness.services.db.backlogEntry.updateMany({ where: { endpointId, eventSeq }, data });

test("a lease takes live deliveries longest due first, tried or not, and a probe takes the least tried first", async () => {
  const ago = (minutes: number) => after(harness.clock.now(), -minutes * MINUTE);
  const rows = [
    { attemptCount: 3, dueAt: ago(9) },
    { attemptCount: 0, dueAt: ago(8), priority: 2 },
    { attemptCount: 1, dueAt: ago(7), priority: 2 },
    { attemptCount: 0, dueAt: ago(6) },
    { attemptCount: 1, dueAt: ago(5) },
    { attemptCount: 2, dueAt: ago(-5) },
  ];
  const orderOf = async (choice) => {
    const { holder, unbundle } = await withBacklog(rows.length);
    await unbundle();
    for (const [index, row] of rows.entries()) await change(holder.endpointId, index + 1, row);
    const leased = [...(await leaseSome(holder, choice, 2)), ...(await leaseSome(holder, choice, 9))];
    return leased.map(({ seq }) => seq);
  };
  expect(await orderOf("due")).toEqual([1, 4, 5, 2, 3]);
  expect(await orderOf("probes")).toEqual([4, 2, 5, 3, 1]);
});

test("deleting an endpoint with a large backlog stops it at once, and a task cancels the rest", async () => {
  const { endpoint, holder, api, countOf } = await withBacklog(3500);
  const inFlight = (await leaseSome(holder, "due", 3500)).at(-1);
  expect((await api("DELETE", endpoint.path)).status).toBe(200);
  expect((await api("GET", "/v1/tasks?unfinished=true")).body.data).toMatchObject([
    { kind: "delete_endpoint", subject_id: endpoint.id, done: 3000, total: 3500 },
  ]);
  const pending = await api(
    "GET",
    `/v1/webhook-deliveries?endpoint_id=${endpoint.id}&status=pending&limit=1`,
  );
  expect(pending.body.data).toMatchObject([{ event_seq: 3500, next_attempt_at: null }]);

  await recordOutcomes(harness.services, holder, [{ ...inFlight, dueAt: harness.clock.now() }]);
  await finishTasks(harness.addServices());
  expect(await countOf("cancelled")).toBe(3500);
  expect((await api("GET", "/v1/stats")).body).toMatchObject({ cancelled: 3500, waiting: 0 });
});

test("releasing more retries than one statement takes goes on as a task, and pulls each forward once", async () => {
  const { holder, unbundle } = await withBacklog(2100);
  await unbundle();
  const { db } = harness.services;
  const now = harness.clock.now();
  const later = { attemptCount: 1, dueAt: after(now, HOUR) };
  const stillLater = () =>
    db.backlogEntry.count({ where: { endpointId: holder.endpointId, dueAt: later.dueAt } });
  await change(holder.endpointId, undefined, later);
  await releaseBacklog(db, holder, now);
  expect(await stillLater()).toBe(100);
  await finishTasks(harness.services);
  expect(await stillLater()).toBe(0);

  await change(holder.endpointId, undefined, later);
  await releaseBacklog(db, holder, now);
  expect(await stillLater()).toBe(2100);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { statusUpdate } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness, takeFromBacklog, type Pipeline } from "@/e2e/support/pipeline";
import { after, DAY, HOUR, MINUTE } from "@/lib/base/clock";
import { timeOfId } from "@/lib/base/ids";
import { addReplays } from "@/lib/delivery/backlog/add";
import { cancelSomeOfEndpoint } from "@/lib/delivery/backlog/cancel";
import { deliveriesOfEvents } from "@/lib/delivery/backlog/find";
import { settle } from "@/lib/delivery/backlog/settle";
import { timesReceived } from "@/lib/log/store/read";
import { foldStats } from "./fold-stats";

const harness = sharedHarness();

const ANSWERS = { succeeded: 200, failed: 500, dead: null };

/** Oldest first, with those that are still in bundles. */
async function readDeliveries(workspaceId: string) {
  const { db } = harness.services;
  const seqs = (await db.event.findMany({ where: { workspaceId } })).map(({ seq }) => Number(seq));
  const rows = await db.$queryRaw`
    SELECT id, endpoint_id AS "endpointId", event_seq AS "eventSeq", event_type AS "eventType", status::text, is_replay AS "isReplay",
      cancel_reason AS "cancelReason", finished_at AS "finishedAt"
    FROM ${deliveriesOfEvents(workspaceId, seqs)} d ORDER BY id`;
  return rows.map((row) => ({ ...row, createdAt: new Date(timeOfId(row.id)) }));
}

/** Makes things happen at random, through the statements that the product uses. */
async function makeHistory(pipeline: Pipeline, endpointIds: string[], seed: number) {
  const { db, hotSql, clock } = harness.services;
  const workspaceId = pipeline.id;
  const dice = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 5000 });
  const roll = (sides: number) => dice.pop()! % sides;
  const some = <Item>(items: Item[], oneIn: number) => items.filter(() => roll(oneIn) === 0);
  const deliveriesOf = async (endpointId: string) =>
    (await readDeliveries(workspaceId)).filter((delivery) => delivery.endpointId === endpointId);

  const receive = () =>
    Promise.all([1, 2, 3].map(() => pipeline.post(statusUpdate({ id: `wamid.${roll(90)}` }))));

  async function attempt(endpointId: string) {
    const chosen = some(
      (await deliveriesOf(endpointId)).filter(({ finishedAt }) => !finishedAt),
      2,
    );
    const rows = await takeFromBacklog(
      harness.services,
      endpointId,
      chosen.map(({ id }) => id),
    );
    const now = clock.now();
    const settlements = rows.map((row) => {
      const status = (["succeeded", "failed", "dead"] as const)[roll(3)]!;
      const httpStatus = ANSWERS[status];
      const answer = { httpStatus, error: httpStatus ? null : "timeout", durationMs: 20 + roll(3000) };
      const request = { url: "", format: "whabuzz", includedRaw: true, requestHeaders: "{}" };
      const attempt = {
        number: row.attemptCount + 1,
        startedAt: now,
        ...answer,
        ...request,
        responseHeaders: null,
        excerpt: null,
        transformed: null,
      };
      const next =
        status === "failed"
          ? { dueAt: now, horizonFrom: now }
          : { status, at: after(now, answer.durationMs) };
      return { row, attempt, next };
    });
    await hotSql.transaction((transaction) => settle(transaction, workspaceId, settlements, now));
  }

  /** Only the newest chain of an event, and only once it is dead, as a bulk replay with `status: dead` does. */
  async function replay(endpointId: string) {
    const all = await deliveriesOf(endpointId);
    const newest = [...new Map(all.map((delivery) => [delivery.eventSeq, delivery])).values()];
    const dead = newest.filter(({ status }) => status === "dead");
    await addReplays(
      db,
      await db.endpoint.findUniqueOrThrow({ where: { id: endpointId } }),
      some(dead, 2).map(({ eventSeq, eventType }) => ({ seq: Number(eventSeq), type: eventType })),
      { createdAt: clock.now(), dueAt: clock.now(), replay: { id: "rpl_1" } },
    );
  }

  const cancel = (endpointId: string) =>
    roll(3) === 0 &&
    cancelSomeOfEndpoint(db, { workspaceId, reason: "payload_expired", now: clock.now() }, endpointId);
  const fold = () => Promise.all([foldStats(harness.services), foldStats(harness.services)]);
  const wait = () => harness.clock.advance(roll(3) === 0 ? roll(5 * HOUR) : roll(10 * MINUTE));

  const steps = [receive, receive, attempt, attempt, attempt, replay, cancel, fold, wait, wait];
  for (let step = 0; step < 130; step++) await steps[roll(steps.length)]!(endpointIds[roll(2)]!);
  await receive();
  return roll;
}

async function countEveryRow(workspaceId: string) {
  const { db } = harness.services;
  const where = { workspaceId };
  const [events, deliveries, attempts] = await Promise.all([
    db.event.findMany({ where }),
    readDeliveries(workspaceId),
    db.attempt.findMany({ where }),
  ]);
  const times = await timesReceived(
    db,
    workspaceId,
    events.map(({ seq }) => Number(seq)),
  );
  type Row = (typeof deliveries)[number];
  const madeGood = (row: Row) =>
    deliveries.some(
      (other) =>
        other.endpointId === row.endpointId &&
        other.eventSeq === row.eventSeq &&
        other.status === "succeeded",
    );
  const ledger = (rows: Row[]) => {
    const having = (...statuses: string[]) => rows.filter(({ status }) => statuses.includes(status)).length;
    const waiting = having("pending", "failed");
    return {
      deliveries: rows.length,
      succeeded: having("succeeded"),
      waiting,
      dead: having("dead"),
      cancelled: having("cancelled"),
    };
  };

  function within({ from, to }: { from: string; to: string }, endpointId?: string) {
    const holds = (time: Date) => time >= new Date(from) && time < new Date(to);
    const own = deliveries.filter((row) => (endpointId ?? row.endpointId) === row.endpointId);
    const made = own.filter(({ createdAt }) => holds(createdAt));
    const live = made.filter(({ isReplay }) => !isReplay);
    const tried = attempts.filter(
      ({ deliveryId, startedAt }) => holds(startedAt) && own.some(({ id }) => id === deliveryId),
    );
    const arrived = events.filter(({ createdAt }) => holds(createdAt));
    const durations = tried.map(({ durationMs }) => durationMs).sort((left, right) => left - right);
    const p95 = durations[Math.ceil(durations.length * 0.95) - 1];
    const isNear = (value: number) => Math.abs(value / p95! - 1) < 0.11;
    return {
      ...(!endpointId && {
        received: arrived.length,
        duplicates: arrived.reduce((sum, { seq }) => sum + times.get(Number(seq))! - 1, 0),
      }),
      ...ledger(live),
      recovered: live.filter((row) => row.status === "dead" && madeGood(row)).length,
      replays: ledger(made.filter(({ isReplay }) => isReplay)),
      attempts: tried.length,
      failed_attempts: tried.filter(({ httpStatus }) => httpStatus !== 200).length,
      response_ms: p95 === undefined ? null : { p95: expect.toSatisfy(isNear) },
    };
  }
  const unresolved = (endpointId: string) =>
    deliveries.filter(
      (row) => row.endpointId === endpointId && !row.isReplay && row.status === "dead" && !madeGood(row),
    ).length;
  return { within, unresolved };
}

test.each([1, 2])("equals a count of every row, folded or not, and after a purge (seed %i)", async (seed) => {
  const pipeline = await openPipeline(harness);
  const endpoints = [await pipeline.addEndpoint(), await pipeline.addEndpoint()];
  const start = harness.clock.now().getTime();
  const roll = await makeHistory(
    pipeline,
    endpoints.map(({ id }) => id),
    seed,
  );
  const length = harness.clock.now().getTime() - start;
  const { within, unresolved } = await countEveryRow(pipeline.id);

  async function check(from: number, to: number, interval = "") {
    const range = `from=${new Date(from).toISOString()}&to=${new Date(to).toISOString()}`;
    const { body: stats } = await pipeline.api("GET", `/v1/stats?${range}&interval=${interval}`);
    expect(stats).toMatchObject(within(stats));
    expect(stats.series).toMatchObject(stats.series.map((point: any) => within(point)));
    for (const figures of stats.endpoints) expect(figures).toMatchObject(within(stats, figures.endpoint_id));
    const { body: one } = await pipeline.api("GET", `/v1/stats?${range}&endpoint_id=${endpoints[0]!.id}`);
    expect(one).toMatchObject(within(one, endpoints[0]!.id));
    return stats;
  }

  const whole = await check(start, start + length + MINUTE);
  for (const figure of ["duplicates", "succeeded", "waiting", "dead", "cancelled", "recovered"])
    expect(whole[figure], figure).toBeGreaterThan(0);
  expect(await check(start - 2 * DAY, start + length + 2 * DAY, "1d")).toMatchObject({ dead: whole.dead });
  for (const interval of ["5m", "15m", "1h", "1d"]) {
    const from = start + roll(length);
    await check(from, from + 1 + roll(length), interval);
  }

  const { body: status } = await pipeline.api("GET", "/v1/status");
  for (const { id, read } of endpoints) {
    expect(status.endpoints).toContainEqual(
      expect.objectContaining({ endpoint_id: id, dead: unresolved(id) }),
    );
    const size = (await readDeliveries(pipeline.id)).filter(
      (row) => row.endpointId === id && !row.finishedAt,
    ).length;
    expect((await read()).backlog.size).toBe(size);
  }

  await foldStats(harness.services);
  const where = { workspaceId: pipeline.id };
  await harness.services.db.event.updateMany({ where, data: { data: null } });
  await harness.services.db.event.deleteMany({ where });
  await harness.services.db.delivery.deleteMany({ where: { ...where, finishedAt: { not: null } } });
  expect(await check(start, start + length + MINUTE)).toEqual(whole);
  harness.clock.advance(20 * DAY);
  expect(await check(start, start + length + MINUTE)).toMatchObject({ received: whole.received });
});

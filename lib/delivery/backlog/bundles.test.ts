import fc from "fast-check";
import { expect, test } from "vitest";
import { administer } from "@/e2e/support/database";
import { manyMessages, statusUpdate, textMessage, together } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { MINUTE } from "@/lib/base/clock";
import { readEndpoint } from "@/lib/delivery/sending/endpoint-state";
import { Leaser } from "@/lib/delivery/sending/leaser";
import { recordOutcomes } from "@/lib/delivery/sending/record-outcomes";
import { cancelDeliveries } from "./cancel";

const harness = sharedHarness();

async function lease(holder, limit: number) {
  const { services, clock } = harness;
  const endpoint = await readEndpoint(services.hotSql, holder.endpointId, holder.leaseId, clock.now());
  return (await new Leaser(services, holder).lease(endpoint, limit, 1e7, "due")).parcels;
}

function outcomeOf({ deliveryId, attemptCount }, status: "succeeded" | "failed" | "pending") {
  const now = harness.clock.now();
  if (status === "pending") return { deliveryId, attemptCount, dueAt: now };
  const httpStatus = status === "succeeded" ? 200 : 500;
  const answer = { httpStatus, error: null, headers: null, excerpt: null, durationMs: 5 };
  const request = { url: "", format: "whabuzz", includedRaw: true, requestHeaders: {} };
  const attempt = { ...request, number: attemptCount + 1, startedAt: now, answer, verdict: status };
  return { deliveryId, attemptCount, attempt };
}

test("a commit's deliveries take a row for each endpoint, type and stretch, and none in the history", async () => {
  const { id, post, addEndpoint, deliveries, api } = await openPipeline(harness);
  const endpoints = [await addEndpoint(), await addEndpoint()];
  await post(together(manyMessages(40), statusUpdate()));

  const where = { workspaceId: id };
  expect(await harness.services.db.backlogEntry.count({ where })).toBe(6);
  expect(await harness.services.db.delivery.count({ where })).toBe(0);
  expect((await endpoints[0].read()).backlog.size).toBe(41);
  const all = await deliveries();
  expect(new Set(all.map((delivery) => delivery.id)).size).toBe(82);
  const { id: deliveryId, event_id } = all[20];
  expect(deliveryId).toMatch(/^dlv_[0-9A-HJKMNP-TV-Z]{26}$/);
  expect((await api("GET", `/v1/events?q=${deliveryId}`)).body.data).toMatchObject([{ id: event_id }]);
  expect((await api("GET", `/v1/events/${event_id}`)).body).toMatchObject({
    deliveries: [{ status: "pending", waiting_for: "turn" }, { status: "pending" }],
    skipped_endpoints: [],
  });
  expect((await api("GET", `/v1/webhook-deliveries/${deliveryId}/body`)).body.id).toBe(event_id);
});

test("a cancel finds a delivery that a lease moves to another row at that moment", async () => {
  const { id: workspaceId, post, addEndpoint, deliveries } = await openPipeline(harness);
  const { id: endpointId } = await addEndpoint();
  await post(manyMessages(5));
  const [last] = await deliveries();
  const { hotSql, config } = harness.services;
  const isWaiting = async () =>
    (
      await administer(
        "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()",
        config.databaseUrl,
      )
    ).length;

  let cancelling;
  await hotSql.transaction(async (db) => {
    const holder = { workspaceId, endpointId, leaseId: 7 };
    const endpoint = await readEndpoint(db, endpointId, 7, harness.clock.now());
    await new Leaser({ ...harness.services, hotSql: db }, holder).lease(endpoint, 2, 1e7);
    const cancellation = { workspaceId, reason: "requested", now: harness.clock.now() };
    cancelling = hotSql.transaction((other) =>
      cancelDeliveries(other, cancellation, [{ endpointId, deliveryId: last.id }]),
    );
    await expect.poll(isWaiting).toBe(1);
  });

  expect(await cancelling).toBe(1);
  expect((await deliveries()).map(({ status, waiting_for }) => waiting_for ?? status)).toEqual([
    "cancelled",
    "turn",
    "turn",
    "answer",
    "answer",
  ]);
});

test.each([1, 2, 3])(
  "however bundles are cut, each delivery is leased, listed and ended once (seed %i)",
  async (seed) => {
    const { id: workspaceId, api, post, addEndpoint, deliveries, events } = await openPipeline(harness);
    const { id: endpointId, read } = await addEndpoint();
    const dice = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 5000 });
    const roll = (sides: number) => dice.pop()! % sides;
    const holder = { workspaceId, endpointId, leaseId: 1 };
    const statusOfSeq = new Map<number, string>();
    const isUnfinished = (seq: number) => ["pending", "failed"].includes(statusOfSeq.get(seq)!);
    let held = [];

    async function receive() {
      const bodies = Array.from({ length: 1 + roll(45) }, () => (roll(3) ? statusUpdate() : textMessage()));
      expect(await post(together(...bodies))).toBe(200);
      for (let count = 0; count < bodies.length; count++) statusOfSeq.set(statusOfSeq.size + 1, "pending");
    }
    async function leaseSome() {
      for (const parcel of await lease(holder, 1 + roll(25))) {
        expect(isUnfinished(parcel.event.seq)).toBe(true);
        expect(held.map(({ deliveryId }) => deliveryId)).not.toContain(parcel.deliveryId);
        held.push(parcel);
      }
    }
    async function record() {
      const answered = held.filter(() => roll(2));
      held = held.filter((parcel) => !answered.includes(parcel));
      const outcomes = answered.map((parcel) => {
        const status = (["succeeded", "succeeded", "failed", "pending"] as const)[roll(4)]!;
        if (isUnfinished(parcel.event.seq) && status !== "pending") statusOfSeq.set(parcel.event.seq, status);
        return outcomeOf(parcel, status);
      });
      await recordOutcomes(harness.services, holder, outcomes);
    }
    async function cancel() {
      const pending = await deliveries("status=pending");
      if (pending.length === 0) return;
      const { id, event_seq } = pending[roll(pending.length)];
      expect((await api("POST", `/v1/webhook-deliveries/${id}/cancel`)).body.status).toBe("cancelled");
      statusOfSeq.set(event_seq, "cancelled");
    }
    function die() {
      held = [];
      holder.leaseId++;
      harness.clock.advance(MINUTE);
    }
    const steps = [receive, leaseSome, leaseSome, leaseSome, record, record, record, cancel, cancel, die];
    for (let step = 0; step < 70; step++) await steps[step === 0 ? 0 : roll(steps.length)]!();
    await receive();
    await leaseSome();

    const all = await deliveries();
    expect(all.map(({ event_seq, status }) => [event_seq, status]).sort(([a], [b]) => a - b)).toEqual([
      ...statusOfSeq,
    ]);
    expect(all.map(({ id }) => id)).toEqual(
      all
        .map(({ id }) => id)
        .sort()
        .reverse(),
    );
    for (const filters of ["", `endpoint_id=${endpointId}`, "status=pending", "event_type=message.inbound"]) {
      const paged = [];
      for (let cursor = ""; cursor !== null;) {
        const { body } = await api("GET", `/v1/webhook-deliveries?${filters}&limit=13&cursor=${cursor}`);
        paged.push(...body.data);
        cursor = body.next_cursor;
      }
      const [name, value] = filters.split("=");
      expect(paged.map(({ id }) => id)).toEqual(
        all.filter((each) => each[name] === value).map(({ id }) => id),
      );
    }
    const eventIds = (await events()).slice(-40).map(({ id }) => id);
    expect((await deliveries(`event_id=${eventIds.join()}`)).map(({ event_id }) => event_id).sort()).toEqual(
      eventIds.sort(),
    );

    const unfinished = [...statusOfSeq.keys()].filter(isUnfinished);
    expect((await read()).backlog.size).toBe(unfinished.length);
    harness.clock.advance(60 * MINUTE);
    expect((await lease(holder, 5000)).map(({ event }) => event.seq).sort((a, b) => a - b)).toEqual(
      unfinished,
    );
  },
);

import fc from "fast-check";
import { expect, test } from "vitest";
import { bodyOf, messageItem, numberValue, statusItem, WABA_ID } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { HOUR, MINUTE } from "@/lib/base/clock";
import type { MadeAttempt } from "@/lib/delivery/sending/attempt";
import { readEndpoint } from "@/lib/delivery/sending/endpoint-state";
import { Leaser } from "@/lib/delivery/sending/leaser";
import { recordOutcomes } from "@/lib/delivery/sending/record-outcomes";
import type { LeasedParcel } from "@/lib/delivery/sending/send-window";

// The model is a list of unfinished deliveries. It knows nothing of parking, and leases whatever is at a front.

const harness = sharedHarness();

interface Entry {
  seq: number;
  person: number;
  isMessage: boolean;
  isOrdered: boolean;
  state: "due" | "leased" | "waiting";
}

const item = fc.record({ person: fc.integer({ min: 0, max: 2 }), isMessage: fc.boolean() });
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ add: fc.array(item, { minLength: 1, maxLength: 4 }) }) },
  { weight: 3, arbitrary: fc.record({ lease: fc.integer({ min: 1, max: 3 }) }) },
  {
    weight: 5,
    arbitrary: fc.record({ answer: fc.constantFrom("succeeded", "refused", "failed"), pick: fc.nat() }),
  },
  { weight: 1, arbitrary: fc.record({ cancel: fc.nat() }) },
  { weight: 1, arbitrary: fc.constant({ anHourPasses: true }) },
  { weight: 1, arbitrary: fc.record({ ordering: fc.constantFrom("none", "conversation") }) },
);

async function play(steps: any[]) {
  const { services, clock } = harness;
  const { id: workspaceId, api, post, addEndpoint, deliveries } = await openPipeline(harness);
  const { id: endpointId, path } = await addEndpoint({ ordering: "conversation" });
  const holder = { workspaceId, endpointId, leaseId: 1 };
  const leaser = new Leaser(services, holder);
  const parcels = new Map<number, LeasedParcel>();
  let model: Entry[] = [];
  let [lastSeq, isOrdered] = [0, true];
  const lineOf = (entry: Entry) =>
    entry.isOrdered ? model.filter((other) => other.isOrdered && other.person === entry.person) : [entry];
  const sendable = () => model.filter((entry) => entry.state === "due" && lineOf(entry)[0] === entry);

  async function lease(limit: number) {
    const endpoint = (await readEndpoint(services.hotSql, endpointId, 1, clock.now()))!;
    for (;;) {
      const { parcels: leased, onlyParked } = await leaser.lease(endpoint, limit, 1e9, "due");
      if (onlyParked) continue;
      const allowed = sendable().map(({ seq }) => seq);
      expect(leased.length > 0, "something is leased if anything can be").toBe(allowed.length > 0);
      for (const parcel of leased) {
        expect(allowed).toContain(parcel.event.seq);
        model.find(({ seq }) => seq === parcel.event.seq)!.state = "leased";
        parcels.set(parcel.event.seq, parcel);
      }
      return;
    }
  }

  async function answer(entry: Entry, verdict: MadeAttempt["verdict"]) {
    const { deliveryId, attemptCount } = parcels.get(entry.seq)!;
    const answer = {
      httpStatus: verdict === "succeeded" ? 200 : 422,
      error: null,
      headers: null,
      excerpt: null,
      durationMs: 1,
    };
    const made = {
      startedAt: clock.now(),
      url: "",
      format: "whabuzz",
      includedRaw: false,
      requestHeaders: {},
      transformed: undefined,
    };
    await recordOutcomes(services, holder, [
      {
        deliveryId,
        attemptCount,
        attempt: { ...made, number: attemptCount + 1, answer, verdict, transformVersion: 0 },
      },
    ]);
    // The circuit is not what is tested here.
    await services.db.endpoint.update({ where: { id: endpointId }, data: { consecutiveFailures: 0 } });
    if (verdict === "failed") entry.state = "waiting";
    else model = model.filter((other) => other !== entry);
  }

  function letAnHourPass() {
    clock.advance(HOUR + MINUTE);
    for (const entry of model) entry.state = "due";
  }

  for (const step of steps) {
    const leased = model.filter(({ state }) => state === "leased");
    if (step.add) {
      const changes = step.add.map(({ person, isMessage }: Entry) => {
        const from = String(12025550100 + person);
        const members = isMessage
          ? { messages: [messageItem({ from })] }
          : { statuses: [statusItem({ recipientId: from })] };
        return { field: "messages", value: numberValue(members) };
      });
      await post(bodyOf({ id: WABA_ID, changes }));
      for (const added of step.add) model.push({ ...added, seq: ++lastSeq, isOrdered, state: "due" });
    } else if (step.lease) await lease(step.lease);
    else if (step.answer && leased.length > 0) await answer(leased[step.pick % leased.length]!, step.answer);
    else if (step.cancel !== undefined && model.length > 0) {
      const [{ seq }] = model.splice(step.cancel % model.length, 1) as [Entry];
      await api(
        "POST",
        `/v1/webhook-deliveries/${(await deliveries()).find(({ event_seq }) => event_seq === seq).id}/cancel`,
      );
    } else if (step.anHourPasses) letAnHourPass();
    else if (step.ordering) {
      await api("PATCH", path, step);
      isOrdered = step.ordering !== "none";
      if (!isOrdered) for (const entry of model) entry.isOrdered = false;
    }
  }

  const unfinished = (await deliveries("status=pending,failed")).toSorted(
    (a, b) => a.event_seq - b.event_seq,
  );
  const seqOf = (id: string) => unfinished.find((delivery) => delivery.id === id)?.event_seq;
  expect(unfinished.map(({ event_seq, id, blocked_by }) => [event_seq, seqOf(blocked_by ?? id)])).toEqual(
    model.map((entry) => [entry.seq, lineOf(entry)[0]!.seq]),
  );

  // Nothing is stranded.
  letAnHourPass();
  while (model.length > 0) {
    await lease(100);
    for (const entry of model.filter(({ state }) => state === "leased")) await answer(entry, "succeeded");
  }
  expect(await services.db.backlogEntry.count({ where: { endpointId } })).toBe(0);
}

test("leases only the fronts of lines and strands nothing, whatever is added, answered, lost, cancelled or switched", () =>
  fc.assert(fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 25 }), play), {
    seed: 14,
    numRuns: 12,
    endOnFailure: true,
  }));

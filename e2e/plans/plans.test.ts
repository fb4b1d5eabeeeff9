import { beforeAll, describe, expect, test } from "vitest";
import { statusUpdate, textMessage, uniqueWamid } from "@/e2e/support/meta-bodies";
import { wamidOn } from "@/e2e/support/people-bodies";
import { after, HOUR, MINUTE } from "@/lib/base/clock";
import { buryExpired, cancelSomeOfEvents } from "@/lib/delivery/backlog/cancel";
import { nextDueAt, overdueEndpoints } from "@/lib/delivery/backlog/measure";
import { releaseBacklog } from "@/lib/delivery/backlog/release";
import { MAX_DELIVERIES_LOOKED_AT } from "@/lib/delivery/history/list-deliveries";
import { readEndpoint } from "@/lib/delivery/sending/endpoint-state";
import { Leaser } from "@/lib/delivery/sending/leaser";
import { recordOutcomes } from "@/lib/delivery/sending/record-outcomes";
import { hasImpossibleWait } from "@/lib/monitoring/clock/end-waits";
import { costOf } from "./cost";
import { buildScene, type Scene } from "./scene";

const SMALL = 300;
let small: Scene;
let large: Scene;

beforeAll(async () => {
  [small, large] = await Promise.all([buildScene(SMALL), buildScene(100 * SMALL)]);
  return () => Promise.all([small, large].map(({ harness }) => harness.stop()));
});

async function get({ api }: Scene, path: string) {
  const { status, body, text } = await api("GET", path);
  expect(status, text).toBe(200);
  return body;
}

/** Leases three deliveries as a worker does, and records an answer for each. */
async function send({ services, clock }: Scene, holder, choice, httpStatus: number) {
  const endpoint = await readEndpoint(services.hotSql, holder.endpointId, holder.leaseId, clock.now());
  const leaser = new Leaser(services, holder);
  let parcels = [];
  for (let onlyParked = true; onlyParked;)
    ({ parcels, onlyParked } = await leaser.lease(endpoint, 3, 1_000_000, choice));
  expect(parcels.length).toBeGreaterThan(0);
  const answer = { httpStatus, error: null, headers: null, excerpt: null, durationMs: 5 };
  const attempt = {
    startedAt: clock.now(),
    url: "",
    format: "whabuzz",
    includedRaw: true,
    requestHeaders: {},
    answer,
    verdict: httpStatus === 200 ? "succeeded" : "failed",
  };
  await recordOutcomes(
    services,
    holder,
    parcels.map((parcel) => ({ ...parcel, attempt: { ...attempt, number: parcel.attemptCount + 1 } })),
  );
}

/** These run for every batch, or on tables that swing in size, so they must not depend on statistics. */
const HOT: Record<string, (scene: Scene) => Promise<unknown>> = {
  "a commit, and a repeat of it": async ({ post }) => {
    const body = textMessage();
    expect([await post(body), await post(body)]).toEqual([200, 200]);
  },
  "the inbox's batch": ({ follow }) => follow(),
  "counting a message's statuses": async ({ receive }) => {
    const id = wamidOn("12025550142", uniqueWamid(), { isOwn: true });
    await receive(statusUpdate({ id, status: "sent" }), statusUpdate());
    await receive(statusUpdate({ id, status: "read" }));
  },
  "a lease, and the record of its failures": (scene) => send(scene, scene.flooded, "due", 500),
  "a probe, and the record of its successes": (scene) => send(scene, scene.flooded, "probes", 200),
  "a lease beside another endpoint's backlog": (scene) => send(scene, scene.quiet, "due", 200),
  "a lease that parks, and the record that advances its lines": (scene) =>
    send(scene, scene.ordered, "due", 200),
  "a lease that cuts a bundle, and the record of its successes": (scene) =>
    send(scene, scene.bundled, "due", 200),
  "looking for waits that a clock has left": ({ services }) => hasImpossibleWait(services),
  "looking for the next due time": ({ services, flooded }) => nextDueAt(services.hotSql, flooded.endpointId),
  "the sweep": ({ services, clock }) => overdueEndpoints(services.hotSql, clock.now()),
  "looking for what has died behind a circuit": async ({ services, clock, quiet, flooded }) => {
    const horizons = { from: after(clock.now(), -HOUR), to: after(clock.now(), -MINUTE) };
    for (const endpoint of [quiet, flooded])
      await services.hotSql.transaction((db) => buryExpired(db, endpoint, horizons, clock.now()));
  },
  "releasing a backlog beside another": ({ services, clock, quiet }) =>
    releaseBacklog(services.hotSql, quiet, clock.now()),
  "replaying one delivery": async ({ api, flooded, run }) => {
    const [{ id }] = await run(
      `SELECT delivery_id AS id FROM backlog WHERE endpoint_id = '${flooded.endpointId}' ORDER BY delivery_id LIMIT 1`,
    );
    expect((await api("POST", `/v1/webhook-deliveries/${id}/replay`)).body.status).toBe("succeeded");
  },
  "reading an endpoint": async (scene) => {
    for (const { endpointId } of [scene.quiet, scene.flooded]) await get(scene, `/v1/webhooks/${endpointId}`);
  },
  "cancelling the deliveries of a few events": ({ services, clock, id }) =>
    services.db.$transaction((db) =>
      cancelSomeOfEvents(db, { workspaceId: id, reason: "contact_erased", now: clock.now() }, [200, 201]),
    ),
};

const READS: typeof HOT = {
  "counting a replay of what is pending or failed, beside another's failures": async ({ api, quiet }) => {
    const filters = { status: ["pending", "failed", "dead"], dry_run: true };
    expect(
      (await api("POST", `/v1/webhooks/${quiet.endpointId}/replay`, filters)).body.queued,
    ).toBeGreaterThan(0);
  },
  "listing an endpoint's deliveries": async (scene) => {
    for (const { endpointId } of [scene.quiet, scene.flooded, scene.served, scene.ordered, scene.bundled])
      expect(
        (await get(scene, `/v1/webhook-deliveries?endpoint_id=${endpointId}&limit=3`)).data,
      ).toHaveLength(3);
  },
  "reading a delivery that is in a bundle, and its event's others": async (scene) => {
    const { endpointId } = scene.bundled;
    const [{ id, event_id }] = (
      await get(scene, `/v1/webhook-deliveries?endpoint_id=${endpointId}&status=pending&limit=1`)
    ).data;
    expect(await get(scene, `/v1/webhook-deliveries/${id}`)).toMatchObject({ status: "pending" });
    expect((await get(scene, `/v1/webhook-deliveries?event_id=${event_id}`)).data).toHaveLength(5);
  },
  "listing all deliveries, and those of a rare type": async (scene) => {
    for (const filter of ["", "&event_type=template.*"])
      await get(scene, `/v1/webhook-deliveries?limit=3${filter}`);
  },
  "a page of events": (scene) => get(scene, "/v1/events?since=100&limit=3"),
};

async function expectSameCost(work: (scene: Scene) => Promise<unknown>) {
  const few = await costOf(() => work(small));
  const many = await costOf(() => work(large));
  expect(few.buffers).toBeGreaterThan(0);
  // Each index is a level or two deeper.
  expect.soft(many.buffers, many.dearest).toBeLessThan(2 * few.buffers + 20);
  expect.soft(many.rows, many.dearest).toBeLessThan(1.5 * few.rows + 20);
}

describe("with statistics from when the tables were empty", () => {
  test.each(Object.entries(HOT))("%s costs the same at a hundred times the size", (_, work) =>
    expectSameCost(work),
  );
});

describe("with fresh statistics", () => {
  beforeAll(async () => void (await Promise.all([small, large].map(({ run }) => run("ANALYZE")))));

  test.each(Object.entries({ ...HOT, ...READS }))(
    "%s costs the same at a hundred times the size",
    (_, work) => expectSameCost(work),
  );

  // A list by type walks both the history and the bundles.
  test.each([
    ["http_status=200", 1],
    ["event_type=message.status", 2],
    ["event_type=message.status&status=succeeded&endpoint_id=SERVED", 1],
  ])(
    "a list by %s, which nothing matches, looks at a bounded number and gives a cursor",
    async (filters, walks) => {
      const to = after(large.clock.now(), -HOUR).toISOString();
      const path = `/v1/webhook-deliveries?${filters.replace("SERVED", large.served.endpointId)}&to=${to}`;
      const { rows, dearest } = await costOf(async () =>
        expect(await get(large, path)).toEqual({ data: [], next_cursor: expect.any(String) }),
      );
      expect(rows, dearest).toBeLessThan(1.1 * walks * MAX_DELIVERIES_LOOKED_AT);
    },
  );
});

test("following the cursors of short pages finds the few that match, each once", async () => {
  await large.run(
    `UPDATE deliveries SET last_http_status = 200 WHERE endpoint_id = '${large.served.endpointId}' AND event_seq % 5000 IN (1, 2)`,
  );
  const found = await large.deliveries(
    `http_status=200&endpoint_id=${large.served.endpointId}&to=${after(large.clock.now(), -HOUR).toISOString()}`,
  );
  expect(found.map(({ event_seq }) => event_seq)).toEqual([
    25002, 25001, 20002, 20001, 15002, 15001, 10002, 10001, 5002, 5001, 2,
  ]);
});

test("the measure tells a scan from a look-up", async () => {
  const scan = ({ services }: Scene) =>
    costOf(() => services.hotSql.$queryRaw`SELECT count(*) FROM backlog WHERE event_seq = 5`);
  const [few, many] = [await scan(small), await scan(large)];
  expect(many.buffers).toBeGreaterThan(10 * few.buffers);
  expect(many.rows).toBeGreaterThan(10 * few.rows);
});

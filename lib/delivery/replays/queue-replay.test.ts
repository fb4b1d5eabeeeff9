import { expect, onTestFinished, test } from "vitest";
import { manyMessages } from "@/e2e/support/meta-bodies";
import { addWorker, finishTasks, openPipeline, sharedHarness, takeFromBacklog } from "@/e2e/support/pipeline";
import { skipSeqs } from "@/e2e/support/skip-seqs";
import { after } from "@/lib/base/clock";
import { endAll } from "@/lib/delivery/backlog/settle";
import { tellAlerts } from "@/lib/monitoring/alerts/tell-alerts";
import { foldStats } from "@/lib/monitoring/stats/fold-stats";

const harness = sharedHarness();

/** Three parts: two messages, nothing, and three more. */
async function longRange() {
  const pipeline = await openPipeline(harness);
  const { api, post, addEndpoint } = pipeline;
  const endpoint = await addEndpoint();
  await post(manyMessages(2));
  await skipSeqs(harness.services.config.databaseUrl, endpoint.id, 250_000);
  await post(manyMessages(3));
  const { replay_id } = (await api("POST", `${endpoint.path}/replay`, { all: true })).body;
  const read = async () => (await api("GET", `/v1/replays/${replay_id}`)).body;
  expect(await read()).toMatchObject({ queued: 2, is_queueing: true });
  return { ...pipeline, endpoint, replay_id, read };
}

test("with all, a long range is one replay, which leaves out what arrived after the call", async () => {
  const { api, post, read } = await longRange();
  await post(manyMessages(1));
  await finishTasks(harness.services);
  expect((await api("GET", "/v1/replays")).body.data).toHaveLength(1);
  expect(await read()).toMatchObject({
    queued: 5,
    is_queueing: false,
    next_from_seq: null,
    progress: { waiting: 5 },
  });
});

test("a cancel stops all of it", async () => {
  const { api, replay_id, read } = await longRange();
  await api("POST", `/v1/replays/${replay_id}/cancel`);
  await finishTasks(harness.services);
  expect(await read()).toMatchObject({
    status: "cancelled",
    queued: 2,
    progress: { waiting: 0, cancelled: 2 },
  });
});

test("so does deleting the endpoint", async () => {
  const { api, endpoint, read } = await longRange();
  await api("DELETE", endpoint.path);
  await finishTasks(harness.services);
  expect(await read()).toMatchObject({ status: "cancelled", is_queueing: false, progress: { cancelled: 2 } });
});

async function dying(count: number) {
  const pipeline = await openPipeline(harness);
  const endpoint = await pipeline.addEndpoint();
  await pipeline.post(manyMessages(count));
  const ids = (await pipeline.deliveries()).map(({ id }) => id).reverse();
  const { db } = harness.services;
  return {
    ...pipeline,
    replay: (input: object) => pipeline.api("POST", `${endpoint.path}/replay`, input),
    async kill(from: number, to: number, at: Date) {
      const rows = await takeFromBacklog(harness.services, endpoint.id, ids.slice(from, to));
      await endAll(db, pipeline.id, rows, { status: "dead", at });
    },
  };
}

test("a pin leaves out what died after the dry run, even if its attempt ended before", async () => {
  const { replay, kill } = await dying(9);
  const now = harness.clock.now();
  await kill(3, 6, after(now, -2000));
  const { matching, pin } = (await replay({ status: "dead", dry_run: true })).body;
  await kill(0, 3, after(now, -1000));
  await kill(6, 9, now);
  expect([matching, (await replay({ status: "dead", pin })).body.queued]).toEqual([3, 3]);
});

test("where more match all the same, a pinned replay queues nothing and gives the new count", async () => {
  const { replay, kill, api } = await dying(9);
  await kill(0, 3, harness.clock.now());
  const status = ["dead", "failed"];
  const { pin } = (await replay({ status, dry_run: true })).body;
  await kill(3, 9, harness.clock.now());
  expect((await replay({ status, pin })).body.error).toMatchObject({
    code: "conflict",
    details: { matching: 9 },
  });
  expect((await api("GET", "/v1/replays")).body.data).toEqual([]);
  expect((await replay({ pin: "3" })).body.error.message).toContain("dry run");
});

test("a dead delivery says when a replay has made it good, in lists, on its event and in a late digest", async () => {
  const { id, kill, deliveries, api } = await dying(2);
  await kill(0, 2, harness.clock.now());
  const [newer, older] = await deliveries();
  await api("POST", `/v1/webhook-deliveries/${newer.id}/replay`);
  expect((await deliveries("status=dead")).map(({ resolution }) => resolution)).toEqual(["replayed", "open"]);
  expect(await deliveries("resolution=open")).toEqual([older]);
  const listed = (await api("GET", "/v1/events?include_outcome=true")).body.data;
  expect(listed.map(({ dead_replayed }: any) => dead_replayed)).toEqual([1, 0]);

  await api("POST", `/v1/webhooks/${older.endpoint_id}/replay`, { status: "dead" });
  const rows = await takeFromBacklog(harness.services, older.endpoint_id);
  await endAll(harness.services.db, id, rows, { status: "dead", at: harness.clock.now() });
  expect((await deliveries("resolution=open,repeat")).map(({ resolution }) => resolution)).toEqual([
    "repeat",
    "open",
  ]);

  await api("POST", `/v1/webhooks/${older.endpoint_id}/dismiss-dead`);
  expect(await deliveries("resolution=dismissed")).toMatchObject([{ id: older.id }]);
  await foldStats(harness.services);
  await tellAlerts(harness.services);
  expect((await api("GET", "/v1/alerts")).body.data[0].title).toMatch(/died, and nothing is left to replay/);
});

test("a request that is in flight at a cancel leaves its attempt, without the receiver's words", async () => {
  const { api, post, addEndpoint, deliveryThat } = await openPipeline(harness);
  await post(manyMessages(1));
  const { path, receiver } = await addEndpoint();
  const { replay_id } = (await api("POST", `${path}/replay`)).body;
  receiver.onEvent = async () => (
    await api("POST", `/v1/replays/${replay_id}/cancel`),
    { status: 200, body: "Got it" }
  );
  const worker = await addWorker(harness);
  onTestFinished(() => worker.stop());
  const { attempts } = await deliveryThat({ status: "cancelled", attempt_count: 1, http_status: 200 });
  expect(attempts).toMatchObject([{ http_status: 200, body_excerpt: null }]);
});

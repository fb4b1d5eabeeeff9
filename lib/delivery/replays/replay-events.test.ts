import { expect, onTestFinished, test } from "vitest";
import { manyMessages, templateUpdate } from "@/e2e/support/meta-bodies";
import { addWorker, openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { settleReplays } from "./read-replays";

const harness = sharedHarness();

/** An endpoint that came too late for `count` messages. */
async function arrange(count: number, options?: object) {
  const pipeline = await openPipeline(harness);
  await pipeline.post(manyMessages(count));
  const endpoint = await pipeline.addEndpoint({ event_types: ["message.*", "template.*"], ...options });
  return {
    ...pipeline,
    endpoint,
    replay: async () => (await pipeline.api("POST", `${endpoint.path}/replay`)).body,
    read: async (id: string) => (await pipeline.api("GET", `/v1/replays/${id}`)).body,
  };
}

async function startWorker() {
  const worker = await addWorker(harness);
  onTestFinished(() => worker.stop());
}

test("waits in the database for a worker, and yields to a live event", async () => {
  const { post, endpoint, replay, read } = await arrange(20, { max_concurrency: 1 });
  const { replay_id } = await replay();
  await post(templateUpdate());
  expect(await read(replay_id)).toMatchObject({
    status: "queued",
    progress: { waiting: 20 },
    finished_at: null,
  });

  await startWorker();
  await expect
    .poll(() => read(replay_id))
    .toMatchObject({ status: "completed", progress: { waiting: 0, succeeded: 20 } });
  const seqs = endpoint.receiver.arrivals.map(({ json }) => json.seq);
  expect(seqs[0]).toBe(21);
  expect(new Set(seqs).size).toBe(21);

  const counted = await read(replay_id);
  await settleReplays(harness.services);
  expect(await read(replay_id)).toEqual(counted);
});

test("several at once queue each event once", async () => {
  const { replay, deliveries } = await arrange(150);
  const answers = await Promise.all([replay(), replay(), replay()]);

  expect(answers.map(({ queued }) => queued).sort()).toEqual([0, 0, 150]);
  expect(await deliveries()).toHaveLength(150);
});

test("cancelling stops what is unfinished and strands nothing", async () => {
  const { api, post, endpoint, replay, deliveries } = await arrange(1001);
  await post(templateUpdate());
  const { replay_id } = await replay();
  const cancel = () => api("POST", `/v1/replays/${replay_id}/cancel`);

  const { body } = await cancel();
  expect(body).toMatchObject({ status: "cancelled", progress: { waiting: 0, cancelled: 1002 } });
  expect((await cancel()).body).toEqual(body);
  expect(await deliveries("status=pending")).toMatchObject([{ is_replay: false, event_seq: 1002 }]);
  expect((await endpoint.read()).backlog.size).toBe(1);
});

test("lists newest first, within the workspace", async () => {
  const { api, replay, endpoint } = await arrange(1);
  const ids = [(await replay()).replay_id, (await replay()).replay_id];
  const first = (await api("GET", `/v1/replays?limit=1&endpoint_id=${endpoint.id}`)).body;
  const second = (await api("GET", `/v1/replays?cursor=${first.next_cursor}`)).body;
  expect([...first.data, ...second.data].map(({ id }) => id)).toEqual(ids.toReversed());

  const stranger = await harness.addWorkspace();
  expect((await stranger.api("GET", "/v1/replays")).body.data).toEqual([]);
  for (const path of [`/v1/replays/${ids[0]}/cancel`, `${endpoint.path}/replay`])
    expect((await stranger.api("POST", path)).status).toBe(404);
});

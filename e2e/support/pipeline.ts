import { beforeAll, expect, onTestFinished } from "vitest";
import { handleIngestPost } from "@/lib/api/handlers/handle-ingest";
import { sql } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { signAsMeta } from "@/lib/base/signing/meta-signature";
import { stepNextTask } from "@/lib/base/tasks/tasks";
import { takeAt, takeUnfinished } from "@/lib/delivery/backlog/take";
import { sweep } from "@/lib/delivery/sending/dispatcher";
import { startInbox } from "@/lib/inbox/projection/follower";
import { startWorkers } from "@/workers/start-workers";
import { TASK_STEPS } from "@/workers/tasks";
import { startHarness, type Harness, type HarnessOptions } from "./harness";
import { startReceiver } from "./receiver";
import { startRedis } from "./redis";

export const QUEUE_BACKENDS = ["PostgreSQL", "Redis"] as const;

export const APP_SECRET = "an-app-secret-for-tests";

interface SharedOptions extends HarnessOptions {
  /** Also runs a worker, on this queue. */
  queue?: (typeof QUEUE_BACKENDS)[number];
  /** Also runs the inbox, which raises events of its own. Deliveries in the cosend format wait for it. */
  inbox?: boolean;
}

export async function addWorker(harness: Harness) {
  const workers = await startWorkers(harness.addServices());
  harness.onStop(() => workers.stop());
  return workers;
}

/** One harness for the tests of a file or a `describe`. */
export function sharedHarness({ queue, inbox, env, ...options }: SharedOptions = {}) {
  const harness = {} as Harness;
  beforeAll(async () => {
    const redis = queue === "Redis" ? await startRedis() : undefined;
    Object.assign(harness, await startHarness({ ...options, env: { REDIS_URL: redis?.url, ...env } }));
    if (queue) await addWorker(harness);
    if (inbox) harness.onStop(startInbox(harness.addServices()).stop);
    return async () => {
      await harness.stop();
      await redis?.stop();
    };
  });
  return harness;
}

/** A workspace of the running test's own, with a source to post to. */
export async function openPipeline(harness: Harness) {
  const workspace = await harness.addWorkspace();
  const { api } = workspace;
  const source = (await api("POST", "/v1/sources", { name: "App", app_secret: APP_SECRET })).body;

  async function post(
    body: string | Buffer,
    { secret = APP_SECRET, through = harness.services }: { secret?: string; through?: Services } = {},
  ) {
    const incoming = { contentLength: undefined, chunks: [Buffer.from(body)] };
    return (await handleIngestPost(through, source.id, signAsMeta(secret, body), incoming)).status;
  }

  async function list(path: string) {
    const items = [];
    for (let cursor = ""; cursor !== null;) {
      const { body } = await api("GET", `${path}&limit=200&cursor=${cursor}`);
      items.push(...body.data);
      cursor = body.next_cursor;
    }
    return items;
  }

  const deliveries = (filters = "") => list(`/v1/webhook-deliveries?${filters}`);

  async function addReceiver() {
    const receiver = await startReceiver();
    onTestFinished(() => receiver.stop());
    return receiver;
  }

  return {
    ...workspace,
    source,
    post,
    deliveries,
    addReceiver,
    /** Oldest first. */
    events: () => list("/v1/events?since=0"),
    /** A verified endpoint with a receiver of its own. It is deleted after the test, to leave the worker in peace. */
    async addEndpoint(options: object = {}) {
      const receiver = await addReceiver();
      const { status, body, text } = await api("POST", "/v1/webhooks", { url: receiver.url, ...options });
      expect(status, text).toBe(201);
      const path = `/v1/webhooks/${body.id}`;
      onTestFinished(async () => void (await api("DELETE", path)));
      return { ...body, receiver, path, read: async () => (await api("GET", path)).body };
    },
    /** Waits until the newest delivery matches, and gives it with its attempts. */
    async deliveryThat(expected: object, filters = "") {
      await expect.poll(async () => (await deliveries(filters))[0]).toMatchObject(expected);
      const [{ id }] = await deliveries(filters);
      return (await api("GET", `/v1/webhook-deliveries/${id}`)).body;
    },
    async waitForDeliveries(filters: string, count: number) {
      await expect.poll(async () => (await deliveries(filters)).length).toBe(count);
    },
    /** The queue's timers run on real time, so the sweep is what finds the work that the jump makes due. */
    async jumpTo(time: Date | string) {
      harness.clock.advanceTo(time);
      await sweep(harness.services);
    },
  };
}

export type Pipeline = Awaited<ReturnType<typeof openPipeline>>;

/** Takes unfinished deliveries out of the backlog, as a worker does before it settles them. */
export async function takeFromBacklog({ db }: Services, endpointId: string, ids?: string[]) {
  const rows = await (ids
    ? takeUnfinished(
        db,
        ids.map((deliveryId) => ({ endpointId, deliveryId })),
      )
    : takeAt(db, sql`SELECT ctid FROM backlog WHERE endpoint_id = ${endpointId}::uuid`));
  return rows.sort((left, right) => (left.deliveryId < right.deliveryId ? -1 : 1));
}

/** Runs every stored task to its end, as the workers would. */
export async function finishTasks(services: Services) {
  while (await stepNextTask(services, TASK_STEPS));
}

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runNode, temporaryFolder } from "@/e2e/support/command";
import { administer } from "@/e2e/support/database";
import { startProduct, type Product } from "@/e2e/support/product";
import { sendFlatOut, type Target } from "./load";
import { startSink, type Sink } from "./sink";
import { createTraffic } from "./traffic";

/** Something that takes Meta's POSTs and brings their events to `sinks`. */
export interface Subject extends Target {
  sinks: Sink[];
  /** Called before each of its rounds. */
  prepare?(): Promise<unknown>;
  /** Resolves once the work that the events caused is done too. */
  settle(): Promise<void>;
  stop(): Promise<void>;
}

export interface Postern extends Subject {
  product: Product;
  sink: Sink;
  endpointPath: string;
  addEndpoint(): Promise<Sink>;
  query<Row>(statement: string): Promise<Row[]>;
}

const WARM_UP_EVENTS = 15_000;

/** Events a second, from the first POST until every sink has every event. */
export async function measureRate(subject: Subject, count: number): Promise<number> {
  const arrivals = subject.sinks
    .filter(({ hangs }) => !hangs)
    .map((sink) => sink.until(sink.arrived + count));
  const startedAt = performance.now();
  await sendFlatOut(subject, count);
  await Promise.all(arrivals);
  const seconds = (performance.now() - startedAt) / 1000;
  await subject.settle();
  return count / seconds;
}

export async function startRelay(): Promise<Subject> {
  const sink = await startSink();
  const appSecret = "the-relay's-app-secret";
  const relay = runNode([join(import.meta.dirname, "relay.mjs"), appSecret, sink.url]);
  const [, port] = await relay.waitForOutput(/Listening on (\d+)\./);
  const subject: Subject = {
    ingestUrl: `http://127.0.0.1:${port}/`,
    appSecret,
    traffic: createTraffic(),
    sinks: [sink],
    async settle() {},
    async stop() {
      await relay.stop();
      sink.stop();
    },
  };
  await measureRate(subject, WARM_UP_EVENTS);
  return subject;
}

/** The product as `npm start` runs it, on a private database of its own, warmed up, with one endpoint. */
export async function startPostern(env: Record<string, string> = {}, program?: string): Promise<Postern> {
  const folder = temporaryFolder();
  const product = await startProduct({ dataDir: join(folder.path, "data"), env, program });
  const source = await product.addSource();
  const sinks: Sink[] = [];
  const query = <Row>(statement: string): Promise<Row[]> => administer(statement, product.databaseUrl);

  async function addEndpoint(): Promise<{ sink: Sink; endpointPath: string }> {
    const sink = await startSink();
    sinks.push(sink);
    const { body } = await product.api("POST", "/v1/webhooks", { url: sink.url });
    return { sink, endpointPath: `/v1/webhooks/${body.id}` };
  }

  const postern: Postern = {
    ...(await addEndpoint()),
    product,
    ingestUrl: source.ingest_url,
    appSecret: source.secret,
    traffic: createTraffic(),
    sinks,
    query,
    addEndpoint: async () => (await addEndpoint()).sink,
    async settle() {
      const behind = `SELECT FROM log_heads h WHERE last_seq > coalesce(
        (SELECT seq FROM cursors WHERE workspace_id = h.workspace_id AND follower = 'inbox'), 0)`;
      while ((await query(behind)).length > 0) await sleep(50);
    },
    async stop() {
      for (const sink of sinks) sink.stop();
      await product.stop();
      folder.remove();
    },
  };
  await measureRate(postern, WARM_UP_EVENTS);
  return postern;
}

/** Stops the subject whatever becomes of the work. */
export async function using<Started extends { stop(): Promise<unknown> }, Result>(
  starting: Promise<Started>,
  work: (started: Started) => Promise<Result>,
): Promise<Result> {
  const started = await starting;
  try {
    return await work(started);
  } finally {
    await started.stop();
  }
}

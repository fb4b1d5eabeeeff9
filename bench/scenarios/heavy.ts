import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { manyMessages, textMessage } from "@/e2e/support/meta-bodies";
import { hashToken } from "@/lib/access/tokens";
import { newId } from "@/lib/base/ids";
import { openPoster } from "../load";
import { median, milliseconds, report } from "../report";
import { startSink } from "../sink";
import { startPostern, using, type Postern } from "../subjects";

// Each of these does something heavy, and measures what that costs everyone else.

const PERSON = "15559990000";
const PERSONS_EVENTS = 40_000;
const STREAMS = 200;
const BACKLOG = 760_000;
const ENDPOINTS = 1000;
const ACKNOWLEDGEMENT_GOAL = { must: 1000, aim: 250 };

async function call(
  { product }: Postern,
  method: string,
  path: string,
  body?: object,
): Promise<Record<string, never>> {
  const answer = await product.api(method, path, body);
  if (answer.status >= 300) throw new Error(`${path} was answered ${answer.text}`);
  return answer.body;
}

/** Posts `count` bodies, a few at a time. */
async function fill(postern: Postern, count: number, bodyOf: (index: number) => string): Promise<void> {
  const poster = openPoster(postern);
  let next = 0;
  const connection = async (): Promise<void> => {
    while (next < count) {
      const body = bodyOf(next++);
      while ((await poster.post(body)) !== 200) await sleep(200);
    }
  };
  await Promise.all(Array.from({ length: 4 }, connection));
  await poster.close();
  await postern.settle();
}

/** Posts ten times a second while `work` runs, and gives the time that each took. A refusal takes for ever. */
async function postingDuring(
  postern: Postern,
  bodyOf: () => string,
  work: () => Promise<unknown>,
): Promise<number[]> {
  const poster = openPoster(postern);
  const posts: Promise<number>[] = [];
  const post = async (): Promise<number> => {
    const sentAt = performance.now();
    return (await poster.post(bodyOf())) === 200 ? performance.now() - sentAt : Infinity;
  };
  const timer = setInterval(() => posts.push(post()), 100);
  await work().finally(() => clearInterval(timer));
  const times = await Promise.all(posts);
  await poster.close();
  return times;
}

async function tasksEnded(postern: Postern): Promise<void> {
  while (((await call(postern, "GET", "/v1/tasks?unfinished=true")).data as unknown[]).length > 0)
    await sleep(250);
}

async function erasure(postern: Postern): Promise<void> {
  const bodyOf = (index: number): string =>
    textMessage({ from: PERSON, id: `wamid.ERASED.${index}`, timestamp: 1_800_000_000 });
  const arrived = postern.sink.until(postern.sink.arrived + PERSONS_EVENTS);
  await fill(postern, PERSONS_EVENTS, bodyOf);
  await arrived;
  const [{ id }] = (await call(postern, "GET", `/v1/contacts?q=${PERSON}`)).data as { id: string }[];
  let repeats = 0;
  const times = await postingDuring(
    postern,
    () => bodyOf((repeats++ * 397) % PERSONS_EVENTS),
    async () => {
      report(
        "Erasing a contact with 40,000 events: answered in",
        await milliseconds(() => call(postern, "DELETE", `/v1/contacts/${id}`)),
        "ms",
      );
      report(
        "The same: its task ended after a further",
        (await milliseconds(() => tasksEnded(postern))) / 1000,
        "s",
      );
    },
  );
  report(
    "Meta repeats them meanwhile: slowest acknowledgement",
    Math.max(...times),
    "ms",
    ACKNOWLEDGEMENT_GOAL,
  );
}

async function streams(postern: Postern): Promise<void> {
  const { url, apiKey } = postern.product;
  const headers = { authorization: `Bearer ${apiKey}` };
  const timeCalls = async (): Promise<number> => {
    const times: number[] = [];
    await postingDuring(
      postern,
      () => postern.traffic.next().body,
      async () => {
        for (const endsAt = performance.now() + 4000; performance.now() < endsAt; await sleep(7))
          times.push(
            await milliseconds(async () => (await fetch(`${url}/v1/events?limit=10`, { headers })).text()),
          );
      },
    );
    // The mean, since a median would hide calls that wait behind a round of sending.
    return times.reduce((sum, time) => sum + time, 0) / times.length;
  };
  await timeCalls();
  const ratios: number[] = [];
  for (let round = 0; round < 3; round++) {
    const alone = await timeCalls();
    const sockets = Array.from({ length: STREAMS }, () => new WebSocket(`${url}/v1/stream`, { headers }));
    const fed = Promise.all(sockets.map((socket) => once(socket, "message")));
    await Promise.all(sockets.map((socket) => once(socket, "open")));
    ratios.push((await timeCalls()) / alone);
    await fed;
    for (const socket of sockets) socket.close();
    await Promise.all(sockets.map((socket) => once(socket, "close")));
  }
  report("An API call beside 200 streams, against beside none", ratios, "times", { must: 2, aim: 1.2 });
}

async function largeBacklog(postern: Postern): Promise<void> {
  const { endpointPath } = postern;
  await call(postern, "PATCH", endpointPath, { status: "disabled" });
  const template = manyMessages(1000, { idPrefix: "wamid.WAITING.", from: "15550000001" });
  await fill(postern, BACKLOG / 1000, (index) => template.replaceAll("WAITING", String(index)));
  await postern.query("ANALYZE");

  const slowest = async (method: string, path: string, body?: object): Promise<number> => {
    const times: number[] = [];
    for (let count = 0; count < 3; count++)
      times.push(await milliseconds(() => call(postern, method, path, body)));
    return Math.max(...times);
  };
  for (const filter of ["http_status=200", "event_type=message.status"])
    report(
      `Listing 760,000 deliveries by ${filter}`,
      await slowest("GET", `/v1/webhook-deliveries?${filter}`),
      "ms",
      { must: 500, aim: 50 },
    );
  for (const status of ["missing", "succeeded"]) {
    const filters = { status: [status], from_seq: 100_000 };
    report(
      `One call to replay what is ${status} among them`,
      await slowest("POST", `${endpointPath}/replay`, filters),
      "ms",
      { must: 3000, aim: 500 },
    );
  }

  const times = await postingDuring(
    postern,
    () => postern.traffic.next().body,
    async () => {
      report(
        "Deleting their endpoint: answered in",
        await milliseconds(() => call(postern, "DELETE", endpointPath)),
        "ms",
        { must: 1000, aim: 200 },
      );
      report(
        "The same: its task ended after a further",
        (await milliseconds(() => tasksEnded(postern))) / 1000,
        "s",
      );
    },
  );
  report("Meanwhile: slowest acknowledgement", Math.max(...times), "ms", ACKNOWLEDGEMENT_GOAL);
}

/** A second workspace on the same Postern. Only a signed-in owner can make one through the API, so it is made directly. */
async function addNeighbour(
  { product, query }: Postern,
  url: string,
): Promise<{ id: string; secret: string }> {
  const key = randomBytes(24).toString("hex");
  await query(`
    WITH workspace AS (INSERT INTO workspaces (id, name, created_at) VALUES (gen_random_uuid(), 'Neighbour', now()) RETURNING id),
    head AS (INSERT INTO log_heads (workspace_id) SELECT id FROM workspace)
    INSERT INTO api_keys (id, workspace_id, name, scope, hash, hint, created_at)
    SELECT '${newId("key", new Date())}', id, 'Benchmark', 'write', '${hashToken(key)}', '', now() FROM workspace`);
  const headers = { authorization: `Bearer ${key}` };
  const secret = randomBytes(16).toString("hex");
  await product.api("POST", "/v1/webhooks", { url }, headers);
  return {
    ...(await product.api("POST", "/v1/sources", { name: "Neighbour", app_secret: secret }, headers)).body,
    secret,
  };
}

async function manyEndpoints(postern: Postern): Promise<void> {
  const [wide, quiet] = [await startSink(), await startSink()];
  postern.sinks.push(wide, quiet);
  for (let count = 0; count < ENDPOINTS; count++)
    await call(postern, "POST", "/v1/webhooks", { url: wide.url, event_types: ["message.*"] });
  const neighbour = await addNeighbour(postern, quiet.url);
  const poster = openPoster(postern);
  const [waits, bursts]: [number[], number[]] = [[], []];
  for (let round = 0; round < 3; round++) {
    await sleep(3000);
    const expected = wide.arrived + ENDPOINTS;
    const burst = milliseconds(() =>
      Promise.all([wide.until(expected), poster.post(postern.traffic.next().body)]),
    );
    while (wide.arrived < expected) {
      await sleep(50);
      waits.push(
        await milliseconds(() =>
          Promise.all([quiet.until(quiet.arrived + 1), postern.product.ingest(neighbour, textMessage())]),
        ),
      );
    }
    bursts.push((await burst) / 1000);
  }
  await poster.close();
  report("One event to 1,000 endpoints: delivered in", bursts, "s");
  report("Another workspace's events meanwhile: median arrival", median(waits), "ms");
  report("The same: slowest", Math.max(...waits), "ms", { must: 1000, aim: 250 });
}

export function heavy(): Promise<void> {
  return using(startPostern({ POSTERN_MAX_ENDPOINTS: String(ENDPOINTS) }), async (postern) => {
    for (const scenario of [streams, erasure, largeBacklog, manyEndpoints]) await scenario(postern);
  });
}

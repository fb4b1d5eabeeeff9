import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { openPoster, postOrThrow, sendFlatOut } from "@/bench/load";
import { median, milliseconds, report, rounded } from "@/bench/report";
import { compareRates } from "@/bench/rounds";
import { measureRate, startPostern, using, type Postern } from "@/bench/subjects";
import { accountOf, createTraffic, INDEX_MARK, type Traffic } from "@/bench/traffic";
import { textMessage } from "@/e2e/support/meta-bodies";

const TURNS = { rounds: 5, events: 10_000 };
const IDLE_MS = 30_000;
const PAGE_CALLS = 60;

/** Adds clients, each with one account, until there are `count`. The endpoint serves them all. */
async function addClients({ product, endpointPath }: Postern, from: number, count: number): Promise<void> {
  await product.api("PATCH", endpointPath, { for_clients: true });
  for (let number = from + 1; number <= count; number++) {
    const client = { name: `Shop ${number}`, waba_ids: [accountOf(number).wabaId] };
    const { status, text } = await product.api("POST", "/v1/clients", client);
    if (status !== 201) throw new Error(`A client was refused: ${text}`);
  }
}

function spreadOver(postern: Postern, count: number): Postern {
  return {
    ...postern,
    traffic: createTraffic(Array.from({ length: count }, (_, index) => accountOf(index + 1))),
  };
}

/** One client is sent to flat out, and another gets a message every 100 ms. */
async function quietBesideFlood(postern: Postern): Promise<void> {
  const { sink } = postern;
  const sentAt = new Map<number, number>();
  const [ofFlood, ofQuiet]: [number[], number[]] = [[], []];
  sink.onArrival = (index) =>
    (index < 0 ? ofQuiet : ofFlood).push(performance.now() - (sentAt.get(index) ?? NaN));
  const flood = createTraffic([accountOf(1)]);
  const timed = (): ReturnType<Traffic["next"]> => {
    const next = flood.next();
    sentAt.set(next.index, performance.now());
    return next;
  };

  const arrivedBefore = sink.arrived;
  let isFlooding = true;
  const flooding = sendFlatOut({ ...postern, traffic: { next: timed, count: 0 } }, 30_000).finally(
    () => (isFlooding = false),
  );
  const poster = openPoster(postern, 1);
  for (let index = -1; isFlooding; index--, await sleep(100)) {
    sentAt.set(index, performance.now());
    await postOrThrow(poster, textMessage({ ...accountOf(2), text: `${INDEX_MARK}${index}` }));
  }
  await Promise.all([flooding, poster.close(), sink.until(arrivedBefore + sentAt.size)]);
  const [quiet, loud] = [median(ofQuiet), median(ofFlood)];
  report(`A quiet client's arrival (${rounded(quiet)} ms), against a flooding one's`, quiet / loud, "times", {
    must: 1,
    aim: 0.1,
  });
}

export function clients(): Promise<void> {
  return using(startPostern(), async (postern) => {
    await using(startPostern(), async (agency) => {
      await addClients(agency, 0, 40);
      const forty = spreadOver(agency, 40);
      await measureRate(forty, TURNS.events);
      const { shares } = await compareRates(postern, forty, TURNS);
      report("Over 40 clients with a shared endpoint, against one workspace", shares, "", {
        must: 0.6,
        aim: 1,
      });
      await quietBesideFlood(agency);
    });
  });
}

/** Clock ticks used so far by the supervisor and all that it started, PostgreSQL included. It reads Linux's /proc. */
async function ticksOf({ product }: Postern): Promise<number> {
  const { stdout } = await promisify(execFile)("ps", ["-e", "-o", "pid=,ppid="]);
  const processes = stdout
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set(processes.find(([pid]) => pid === product.pidOf("web"))?.slice(1));
  for (const parent of family) for (const [pid = 0, ppid] of processes) if (ppid === parent) family.add(pid);
  let ticks = 0;
  for (const pid of family) {
    const stat = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
    // Its own user and system time, and that of the children that it has waited for.
    for (const field of stat
      .slice(stat.lastIndexOf(")") + 2)
      .split(" ")
      .slice(11, 15))
      ticks += Number(field);
  }
  return ticks;
}

async function withOneEventEach(postern: Postern, from: number, count: number): Promise<void> {
  await addClients(postern, from, count);
  await measureRate(spreadOver(postern, count), 4 * count);
}

async function pageMs(postern: Postern): Promise<number> {
  const { url, apiKey } = postern.product;
  const get = async (path: string): Promise<unknown> =>
    (await fetch(url + path, { headers: { authorization: `Bearer ${apiKey}` } })).text();
  const times = [];
  for (let call = 0; call < PAGE_CALLS; call++)
    times.push(
      await milliseconds(() => Promise.all([get("/v1/client-health"), get("/v1/unassigned-accounts")])),
    );
  return median(times.slice(PAGE_CALLS / 2));
}

export function manyClients(): Promise<void> {
  return using(startPostern(), (few) =>
    using(startPostern(), async (many) => {
      await withOneEventEach(few, 0, 1);
      await withOneEventEach(many, 0, 1000);
      await sleep(IDLE_MS / 2);
      const before = [await ticksOf(few), await ticksOf(many)];
      await sleep(IDLE_MS);
      const [one, thousand] = [
        (await ticksOf(few)) - (before[0] ?? NaN),
        (await ticksOf(many)) - (before[1] ?? NaN),
      ];
      report(`Idle with 1,000 clients (${thousand} ticks), against one (${one})`, thousand / one, "times", {
        must: 2,
        aim: 1.1,
      });

      await withOneEventEach(few, 1, 100);
      const [hundredMs, thousandMs] = [await pageMs(few), await pageMs(many)];
      report(
        `The Clients page at 1,000 (${rounded(thousandMs)} ms), against 100`,
        thousandMs / hundredMs,
        "times",
        { must: 2, aim: 1.2 },
      );
    }),
  );
}

import { setTimeout as sleep } from "node:timers/promises";
import { openPoster, postOrThrow } from "@/bench/load";
import { median, milliseconds, report, type Goal } from "@/bench/report";
import { compareRates } from "@/bench/rounds";
import { startPostern, using, type Postern, type Subject } from "@/bench/subjects";
import { INDEX_MARK } from "@/bench/traffic";
import { messagesBody, statusItem, textMessage } from "@/e2e/support/meta-bodies";

const TURNS = { rounds: 9, events: 10_000 };
const NONE = { ordering: "none", filter: null, transform: null, include_raw: true };
const ORDERED = { ...NONE, ordering: "conversation" };
const FIVE_CONDITIONS = {
  type: { $regex: "^(message|contact|conversation)\\." },
  phone_number_id: { $in: ["300000000000002", "300000000000003"] },
  "data.status.status": { $ne: "failed" },
  "data.message.context": { $exists: false },
  seq: { $gt: 0 },
};
const FLAT_ROW = `export default ({ id, type, wa_id, data }) => ({
  body: { id, type, wa_id, text: data.message?.text?.body ?? data.status?.biz_opaque_callback_data },
  headers: { "x-shop": "7" },
})`;

const BEHIND = 100_000;
const PER_POST = 100;
const STUCK_CONTACT = "15559990000";

function configure({ product, endpointPath }: Postern, options: object): Promise<unknown> {
  return product.api("PATCH", endpointPath, options);
}

function withOptions(postern: Postern, options: object): Subject {
  return { ...postern, prepare: () => configure(postern, options) };
}

async function postStatuses(postern: Postern, recipientOf: (index: number) => string): Promise<void> {
  const poster = openPoster(postern);
  for (let first = 0; first < BEHIND; first += PER_POST) {
    const statuses = Array.from({ length: PER_POST }, (_, index) =>
      statusItem({ recipientId: recipientOf(first + index) }),
    );
    await postOrThrow(poster, messagesBody({ statuses }));
  }
  await poster.close();
  await postern.settle();
}

async function costOfOptions(postern: Postern): Promise<void> {
  const options: [name: string, options: object, goal: Goal][] = [
    ["With order over 1,000 conversations, against none", ORDERED, { must: 0.7, aim: 0.9 }],
    [
      "With a five-condition filter, against none",
      { ...NONE, filter: FIVE_CONDITIONS },
      { must: 0.9, aim: 0.98 },
    ],
    ["With a small transform, against none", { ...NONE, transform: FLAT_ROW }, { must: 0.5, aim: 0.8 }],
  ];
  for (const [name, each, goal] of options) {
    const { shares } = await compareRates(withOptions(postern, NONE), withOptions(postern, each), TURNS);
    report(name, shares, "", goal);
  }
}

async function besideStuckLine(free: Postern, stuck: Postern): Promise<void> {
  stuck.sink.refuses = STUCK_CONTACT;
  await configure(stuck, ORDERED);
  await postStatuses(stuck, () => STUCK_CONTACT);
  const { shares } = await compareRates(withOptions(free, ORDERED), stuck, TURNS);
  report("Beside a stuck line of 100,000, against without", shares, "", { must: 0.9, aim: 1 });
}

/** A campaign has three statuses for each recipient, and those who answer it are among the last. */
async function waitBehindStatuses(postern: Postern, name: string, options: object): Promise<void> {
  await configure(postern, { ...options, rate_limit_per_second: 50 });
  const recipientOf = (index: number): string => String(15_560_000_000 + Math.floor(index / 3));
  await postStatuses(postern, recipientOf);
  const poster = openPoster(postern);
  const waits: number[] = [];
  for (let index = 0; index < 20; index++) {
    await sleep(700 + 37 * index);
    const arrived = new Promise<void>(
      (resolve) => (postern.sink.onArrival = (each) => each === index && resolve()),
    );
    const body = textMessage({ from: recipientOf(BEHIND - 10 - 3 * index), text: `${INDEX_MARK}${index}` });
    waits.push(await milliseconds(() => Promise.all([postOrThrow(poster, body), arrived])));
  }
  await poster.close();
  report(`A message behind 100,000 statuses, ${name}: median`, median(waits), "ms");
  report(`A message behind 100,000 statuses, ${name}: worst`, Math.max(...waits), "ms", {
    must: 1000,
    aim: 100,
  });
}

export function choosing(): Promise<void> {
  return using(startPostern(), async (postern) => {
    await costOfOptions(postern);
    await using(startPostern(), (stuck) => besideStuckLine(postern, stuck));
  });
}

export async function priority(): Promise<void> {
  await using(startPostern(), (postern) => waitBehindStatuses(postern, "no order", NONE));
  await using(startPostern(), (postern) => waitBehindStatuses(postern, "in order", ORDERED));
}

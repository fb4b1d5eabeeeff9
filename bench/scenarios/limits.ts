import { connect } from "node:net";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { manyMessages } from "@/e2e/support/meta-bodies";
import { openPoster, sendAtRate } from "../load";
import { MEMORY_GOAL, peakMemory } from "../memory";
import { median, percentile, report } from "../report";
import { measureRate, type Postern, startPostern, using } from "../subjects";

const MIB = 1024 * 1024;
const OVERLOAD_SECONDS = 10;
const HOSTILE_SENDERS = 200;

async function largePost({ product, sink, ...target }: Postern): Promise<void> {
  const body = manyMessages(1000, { text: "x".repeat(2780) });
  const poster = openPoster(target);
  const startedAt = performance.now();
  const memory = await peakMemory(product, async () => {
    const arrived = sink.until(sink.arrived + 1000);
    if ((await poster.post(body)) !== 200) throw new Error("The large POST was refused.");
    await arrived;
  });
  await poster.close();
  report("Memory while delivering a 3 MB POST of 1,000 events", memory, "MB", MEMORY_GOAL);
  report("Delivering it, each event with the whole POST", (performance.now() - startedAt) / 1000, "s");
}

/** Batched POSTs on many connections offer far more events than can be stored. */
async function overload(postern: Postern): Promise<void> {
  const connections = 1000;
  const poster = openPoster(postern, connections);
  const template = manyMessages(50, { idPrefix: "wamid.OVERLOAD.", from: "15550000001" });
  const times = new Map<number, number[]>();
  const arrivedBefore = postern.sink.arrived;
  const endsAt = performance.now() + OVERLOAD_SECONDS * 1000;
  let posts = 0;
  const connection = async (): Promise<void> => {
    while (performance.now() < endsAt) {
      const sentAt = performance.now();
      const status = await poster.post(template.replaceAll("OVERLOAD", String(posts++)));
      if (!times.get(status)?.push(performance.now() - sentAt))
        times.set(status, [performance.now() - sentAt]);
      if (status !== 200) await sleep(1000);
    }
  };
  const memory = await peakMemory(postern.product, () =>
    Promise.all(Array.from({ length: connections }, connection)),
  );
  await poster.close();
  for (const [status, each] of times)
    report(`Overload: ${each.length} POSTs answered ${status}, median`, median(each), "ms");
  report("Overload: memory", memory, "MB", MEMORY_GOAL);

  await postern.sink.until(arrivedBefore + 50 * (times.get(200)?.length ?? 0));
  await postern.settle();
  report("After it, with every acknowledged event delivered", await measureRate(postern, 10_000), "events/s");
}

function* endlessBody(): Generator<Buffer> {
  const chunk = Buffer.alloc(64 * 1024, " ");
  for (let sent = 0; sent < 16 * MIB; sent += chunk.length) yield chunk;
}

async function oversizeBodies({ product, ingestUrl }: Postern): Promise<void> {
  const whole = Buffer.alloc(5 * MIB, " ");
  const send = (_: unknown, index: number): Promise<number> =>
    fetch(ingestUrl, {
      method: "POST",
      body: index % 2 === 0 ? whole : Readable.from(endlessBody()),
      duplex: "half",
    } as RequestInit).then(
      ({ status }) => status,
      () => 0,
    );
  let statuses: number[] = [];
  const memory = await peakMemory(product, async () => {
    statuses = await Promise.all(Array.from({ length: HOSTILE_SENDERS }, send));
  });
  const tally = [...new Set(statuses)].map((one) => `${statuses.filter((it) => it === one).length} × ${one}`);
  report(`Bodies past the limit (${tally.join(", ")}): memory`, memory, "MB", MEMORY_GOAL);
}

/** Each announces 4 MiB, sends nearly all of it, and stalls. Meta's own POSTs must go on meanwhile. */
async function slowSenders(postern: Postern): Promise<void> {
  const { port, pathname } = new URL(postern.ingestUrl);
  const most = Buffer.alloc(4 * MIB - 1, " ");
  const memory = await peakMemory(postern.product, async () => {
    const sockets = Array.from({ length: HOSTILE_SENDERS }, () => {
      const socket = connect(Number(port), "127.0.0.1").on("error", () => {});
      socket.write(`POST ${pathname} HTTP/1.1\r\nHost: postern\r\nContent-Length: ${4 * MIB}\r\n\r\n`);
      socket.resume().write(most);
      return socket;
    });
    const { acknowledgedAfterMs } = await sendAtRate(postern, 200, 1000);
    report(
      "Beside slow senders: acknowledgement, 99th percentile",
      percentile(acknowledgedAfterMs, 0.99),
      "ms",
    );
    for (const socket of sockets) socket.destroy();
  });
  report("Slow senders: memory", memory, "MB", MEMORY_GOAL);
}

export function limits(): Promise<void> {
  return using(startPostern(), async (postern) => {
    for (const scenario of [largePost, overload, oversizeBodies, slowSenders]) await scenario(postern);
  });
}

import { sendAtRate } from "../load";
import { median, percentile, report } from "../report";
import { compareRates } from "../rounds";
import { type Postern, startPostern, startRelay, using } from "../subjects";

const TURNS = { rounds: 8, events: 30_000 };
const LATENCY_SECONDS = 15;

async function latencyAt(postern: Postern, perSecond: number): Promise<void> {
  const count = perSecond * LATENCY_SECONDS;
  const arrivedAt = new Map<number, number>();
  postern.sink.onArrival = (index) => arrivedAt.set(index, performance.now());
  const allArrived = postern.sink.until(postern.sink.arrived + count);
  const { dueAt, acknowledgedAfterMs } = await sendAtRate(postern, perSecond, count);
  await allArrived;
  const arrivedAfterMs = [...dueAt].map(([index, due]) => (arrivedAt.get(index) ?? Infinity) - due);

  report("Half of the top rate", perSecond, "events/s");
  report("Acknowledgement, median", median(acknowledgedAfterMs), "ms", { must: 250, aim: 10 });
  report("Acknowledgement, 99th percentile", percentile(acknowledgedAfterMs, 0.99), "ms", {
    must: 1000,
    aim: 100,
  });
  report("Arrival at the receiver, median", median(arrivedAfterMs), "ms", { must: 25, aim: 10 });
  report("Arrival at the receiver, 99th percentile", percentile(arrivedAfterMs, 0.99), "ms");
}

export function throughput(): Promise<void> {
  return using(startRelay(), (relay) =>
    using(startPostern(), async (postern) => {
      const { first, second, shares } = await compareRates(relay, postern, TURNS);
      report("The relay that stores nothing", first, "events/s");
      report("Postern, end to end", second, "events/s");
      report("Share of the relay's rate", shares, "", { must: 0.45, aim: 0.6 });
      await latencyAt(postern, Math.round(median(second) / 2));
    }),
  );
}

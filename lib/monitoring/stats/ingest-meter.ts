import { Counter } from "@/lib/base/counting/counter";
import { addCounts, NOBODY, type Counts } from "@/lib/base/counting/measures";
import { write } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";

export const INGEST_BOUNDS_SECONDS = [0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

const BOUNDS = INGEST_BOUNDS_SECONDS.map((seconds) => ({
  ms: seconds * 1000,
  measure: `ingest_within:${seconds}`,
}));

function meterOf(services: Services): { counts: Counts } {
  return services.shared("ingest meter", () => ({ counts: {} }));
}

/** In memory, since it stands on Meta's path. */
export function meterIngest(services: Services, status: number, durationMs: number): void {
  const { counts } = meterOf(services);
  const add = (measure: string, amount: number): void =>
    void (counts[measure] = (counts[measure] ?? 0) + amount);
  const bound = BOUNDS.find(({ ms }) => durationMs <= ms);
  if (bound) add(bound.measure, 1);
  add(`ingest:${status}`, 1);
  add("ingest_us", Math.round(durationMs * 1000));
}

/** Adds this process's counts to everyone's, so that any process can report the whole. */
export async function flushIngestMeter(services: Services): Promise<void> {
  const meter = meterOf(services);
  const { counts } = meter;
  if (Object.keys(counts).length === 0) return;
  meter.counts = {};
  const counter = new Counter(NOBODY);
  const now = services.clock.now().getTime();
  for (const [measure, amount] of Object.entries(counts)) counter.add(NOBODY, now, measure, amount);
  try {
    await write(services.db, counter.toSql());
  } catch (error) {
    addCounts(meter.counts, counts);
    throw error;
  }
}

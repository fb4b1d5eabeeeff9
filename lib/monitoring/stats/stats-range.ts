import { DAY, HOUR, MINUTE, parseDuration } from "@/lib/base/clock";
import { invalidField } from "@/lib/base/errors";
import { HOURS_KEPT_MS, MINUTES_KEPT_MS, roundDown, roundUp, type Span } from "./buckets";
import { INTERVALS, type Interval, type StatsQuery } from "./schemas";

const USUAL_POINTS = 100;
const MAX_POINTS = 1500;

export interface StatsRange extends Span {
  interval: Interval;
  stepMs: number;
}

function lengthOf(interval: Interval): number {
  return parseDuration(interval) ?? MINUTE;
}

export function statsRange(query: StatsQuery, now: Date): StatsRange {
  const end = query.to?.getTime() ?? now.getTime() + 1;
  const start = query.from?.getTime() ?? end - DAY;
  if (start >= end) throw invalidField("from", `Use a time before ${query.to ? "to" : "now"}.`);

  const grainAt = (time: number): number => (time < now.getTime() - MINUTES_KEPT_MS ? HOUR : MINUTE);
  // Nothing is older than this, so "since 2020" costs no more than it must.
  const oldest = now.getTime() - HOURS_KEPT_MS;
  const from = roundDown(end > oldest ? Math.max(start, oldest) : start, grainAt(start));
  const to = roundUp(end, grainAt(end));

  const fits = (points: number) => (interval: Interval) =>
    lengthOf(interval) >= grainAt(start) && (to - from) / lengthOf(interval) <= points;
  const shortest = INTERVALS.find(fits(MAX_POINTS));
  if (!shortest) throw invalidField("to", "Use a shorter range. Statistics are kept for 400 days.");
  const interval = query.interval ?? INTERVALS.find(fits(USUAL_POINTS)) ?? "7d";
  if (!fits(MAX_POINTS)(interval)) {
    throw invalidField(
      "interval",
      `Use ${shortest} or longer for this range. A series has at most ${MAX_POINTS} points, and minutes are kept for 8 days.`,
    );
  }
  return { from, to, interval, stepMs: lengthOf(interval) };
}

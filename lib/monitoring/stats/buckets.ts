import { DAY, HOUR, MINUTE, parseDuration } from "@/lib/base/clock";
import { invalidField } from "@/lib/base/errors";
import { INTERVALS, type Interval, type StatsQuery } from "./schemas";

const MINUTES_KEPT_MS = 8 * DAY;
export const HOURS_KEPT_MS = 400 * DAY;

/** Widest first. Narrow ones are kept a little longer than they are read, since processes' clocks differ. */
export const BUCKETS = [
  { widthMs: DAY, keptMs: HOURS_KEPT_MS },
  { widthMs: HOUR, keptMs: HOURS_KEPT_MS },
  { widthMs: 15 * MINUTE, keptMs: MINUTES_KEPT_MS + DAY },
  { widthMs: MINUTE, keptMs: MINUTES_KEPT_MS + DAY },
];

export interface Span {
  from: number;
  to: number;
}

export function roundDown(time: number, stepMs: number): number {
  return Math.floor(time / stepMs) * stepMs;
}

function roundUp(time: number, stepMs: number): number {
  return Math.ceil(time / stepMs) * stepMs;
}

/** The fewest buckets of these widths, widest first, that hold the span exactly. */
export function cover({ from, to }: Span, [widthMs, ...narrower]: number[]): (Span & { widthMs: number })[] {
  if (widthMs === undefined || from >= to) return [];
  const inner = { from: roundUp(from, widthMs), to: roundDown(to, widthMs), widthMs };
  if (inner.from >= inner.to) return cover({ from, to }, narrower);
  return [...cover({ from, to: inner.from }, narrower), inner, ...cover({ from: inner.to, to }, narrower)];
}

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

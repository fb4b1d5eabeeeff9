import { DAY, HOUR, MINUTE } from "@/lib/base/clock";

export const MINUTES_KEPT_MS = 8 * DAY;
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

export function roundUp(time: number, stepMs: number): number {
  return Math.ceil(time / stepMs) * stepMs;
}

/** The fewest buckets of these widths, widest first, that hold the span exactly. */
export function cover({ from, to }: Span, [widthMs, ...narrower]: number[]): (Span & { widthMs: number })[] {
  if (widthMs === undefined || from >= to) return [];
  const inner = { from: roundUp(from, widthMs), to: roundDown(to, widthMs), widthMs };
  if (inner.from >= inner.to) return cover({ from, to }, narrower);
  return [...cover({ from, to: inner.from }, narrower), inner, ...cover({ from: inner.to, to }, narrower)];
}

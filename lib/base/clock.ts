export interface Clock {
  now(): Date;
}

// Next.js later replaces the global with a slow wrapper.
const PlainDate = Date;

export const systemClock: Clock = { now: () => new PlainDate() };

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function after(time: Date, milliseconds: number): Date {
  return new Date(time.getTime() + milliseconds);
}

const UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY };

/** Reads `250ms`, `30s`, `5m`, `24h` or `2d` as milliseconds. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)$/.exec(text.trim().toLowerCase()) ?? [];
  const unitLength = UNITS[unit];
  return unitLength === undefined ? undefined : Math.round(Number(amount) * unitLength);
}

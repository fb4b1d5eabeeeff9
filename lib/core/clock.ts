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

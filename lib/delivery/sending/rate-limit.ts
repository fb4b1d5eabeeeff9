import { after, SECOND } from "@/lib/base/clock";

/** Slots are taken this far ahead, and more are taken once half of them have gone. */
const BOOK_AHEAD_MS = 400;

/** Sends are spaced evenly, so that no second holds more than the limit, wherever it starts. */
export interface Slots {
  first: Date;
  /** From now until the first. */
  waitMs: number;
  intervalMs: number;
  /** How many may be booked now. */
  count: number;
  /** When to come back if that is none. */
  bookableAt: Date;
}

export function freeSlots(
  limit: { rateLimitPerSecond: number | null; nextSendAt: Date | null },
  now: Date,
): Slots {
  if (limit.rateLimitPerSecond === null)
    return { first: now, waitMs: 0, intervalMs: 0, count: Infinity, bookableAt: now };
  const intervalMs = SECOND / limit.rateLimitPerSecond;
  const first = limit.nextSendAt && limit.nextSendAt > now ? limit.nextSendAt : now;
  const bookableAt = after(first, -BOOK_AHEAD_MS / 2);
  const waitMs = first.getTime() - now.getTime();
  const count = bookableAt > now ? 0 : Math.ceil((BOOK_AHEAD_MS - waitMs) / intervalMs);
  return { first, waitMs, intervalMs, count, bookableAt };
}

export function slotAfter({ first, intervalMs }: Slots, booked: number): Date {
  return after(first, Math.ceil(booked * intervalMs));
}

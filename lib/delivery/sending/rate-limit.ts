import { after, SECOND } from "@/lib/base/clock";

/** Slots are taken this far ahead, and more are taken once half of them have gone. */
const BOOK_AHEAD_MS = 400;
/** A person's event does not wait for that, and may book a little further. */
const BOOK_FOR_PERSON_MS = 450;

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
  limit: { rateLimitPerSecond: number | null; nextSendAt: Date | null; isPersonDue?: boolean },
  now: Date,
): Slots {
  if (limit.rateLimitPerSecond === null)
    return { first: now, waitMs: 0, intervalMs: 0, count: Infinity, bookableAt: now };
  const intervalMs = SECOND / limit.rateLimitPerSecond;
  const first = limit.nextSendAt && limit.nextSendAt > now ? limit.nextSendAt : now;
  const aheadMs = limit.isPersonDue ? BOOK_FOR_PERSON_MS : BOOK_AHEAD_MS;
  const bookableAt = after(first, limit.isPersonDue ? 1 - aheadMs : -aheadMs / 2);
  const waitMs = first.getTime() - now.getTime();
  const count = bookableAt > now ? 0 : Math.ceil((aheadMs - waitMs) / intervalMs);
  return { first, waitMs, intervalMs, count, bookableAt };
}

export function slotAfter({ first, intervalMs }: Slots, booked: number): Date {
  return after(first, Math.ceil(booked * intervalMs));
}

import { randomInt } from "node:crypto";
import { after, SECOND } from "@/lib/base/clock";

/** A leased delivery that has not started by then is given back, so a change to its endpoint is soon in force. */
export const START_WITHIN_MS = SECOND;
/** What a lease leaves for recording the outcome, after the request's deadline. */
export const RECORD_WITHIN_MS = 4 * SECOND;

export function newLeaseId(): number {
  return randomInt(2 ** 48 - 1);
}

export function leaseEnd(now: Date, timeoutMs: number): Date {
  return after(now, START_WITHIN_MS + timeoutMs + RECORD_WITHIN_MS);
}

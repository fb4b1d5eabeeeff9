import { randomInt } from "node:crypto";
import { after, SECOND } from "@/lib/base/clock";

/** A leased delivery that has not started by then is given back, so a change to its endpoint is soon in force. */
export const START_WITHIN_MS = SECOND;
/** What a lease leaves for recording the outcome, after the request's deadline. */
export const RECORD_WITHIN_MS = 4 * SECOND;

export function newLeaseId(): number {
  return randomInt(2 ** 48 - 1);
}

type Timed = { timeoutMs: number | null };

export function attemptTimeoutMs({ timeoutMs }: Timed, number: number): number {
  return timeoutMs ?? (number === 1 ? 3 * SECOND : 10 * SECOND);
}

export function leaseEnd(now: Date, endpoint: Timed, attemptNumber: number): Date {
  return after(now, START_WITHIN_MS + attemptTimeoutMs(endpoint, attemptNumber) + RECORD_WITHIN_MS);
}

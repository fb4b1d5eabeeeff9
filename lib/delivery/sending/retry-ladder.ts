import { after, HOUR, SECOND } from "@/lib/base/clock";
import type { RetryPolicy } from "@/lib/base/config/settings";
import type { Answer } from "@/lib/base/http/answer";

const MAX_RETRY_AFTER_MS = HOUR;

export interface FailedAttempt {
  number: number;
  startedAt: Date;
  answer: Pick<Answer, "httpStatus" | "headers" | "durationMs">;
}

function retryAfterMs({ httpStatus, headers }: FailedAttempt["answer"], now: Date): number {
  const value = headers?.["retry-after"]?.trim();
  if (!value || (httpStatus !== 429 && httpStatus !== 503)) return 0;
  // HTTP's dates are in GMT. The oldest of their three forms ends with the year, and does not say so.
  const date = /:\d\d \d{4}$/.test(value) ? `${value} GMT` : value;
  const wait = /^\d+(\.\d+)?$/.test(value) ? Number(value) * SECOND : Date.parse(date) - now.getTime();
  return Number.isNaN(wait) ? 0 : Math.min(wait, MAX_RETRY_AFTER_MS);
}

/** When to try again, or undefined when the delivery is dead. The last attempt falls on the horizon itself. */
export function nextAttemptAt(
  { waits }: RetryPolicy,
  { number, startedAt, answer }: FailedAttempt,
  horizon: Date,
): Date | undefined {
  if (startedAt >= horizon) return undefined;
  const endedAt = after(startedAt, answer.durationMs);
  const ladderWait = waits[Math.min(number, waits.length) - 1] ?? 0;
  const next = after(endedAt, Math.max(ladderWait, retryAfterMs(answer, endedAt)));
  return next < horizon ? next : horizon;
}

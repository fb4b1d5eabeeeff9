import { after } from "@/lib/base/clock";
import type { RetryPolicy } from "@/lib/base/config/settings";
import type { Answer } from "@/lib/base/http/answer";
import { retryAfterMs } from "@/lib/base/http/retry-after";

export interface FailedAttempt {
  number: number;
  startedAt: Date;
  answer: Pick<Answer, "httpStatus" | "headers" | "durationMs">;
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

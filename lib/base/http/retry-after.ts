import { HOUR, SECOND } from "@/lib/base/clock";
import type { Answer } from "./answer";

const MAX_RETRY_AFTER_MS = HOUR;

/** How long a 429 or a 503 asks to be left alone, or 0. */
export function retryAfterMs(
  { httpStatus, headers }: Pick<Answer, "httpStatus" | "headers">,
  now: Date,
): number {
  const value = headers?.["retry-after"]?.trim();
  if (!value || (httpStatus !== 429 && httpStatus !== 503)) return 0;
  // HTTP's dates are in GMT. The oldest of their three forms ends with the year, and does not say so.
  const date = /:\d\d \d{4}$/.test(value) ? `${value} GMT` : value;
  const wait = /^\d+(\.\d+)?$/.test(value) ? Number(value) * SECOND : Date.parse(date) - now.getTime();
  return Number.isNaN(wait) ? 0 : Math.min(wait, MAX_RETRY_AFTER_MS);
}

import type { Logger } from "@/lib/base/config/logger";
import { isDatabaseOutage } from "@/lib/base/db/failures";
import { PosternError } from "@/lib/base/errors";

/** What the caller is told of an error. An unexpected one is logged, and its cause is not shown. */
export function asRefusal(error: unknown, log: Logger, about: object = {}): PosternError {
  if (error instanceof PosternError) return error;
  log.error({ err: error, ...about }, "A request failed");
  return isDatabaseOutage(error)
    ? new PosternError("unavailable", "The database cannot be used at the moment. Try again shortly.")
    : new PosternError("internal_error", "Postern failed. Its log has the cause under this request_id.");
}

/** For work that leaves nothing behind when it fails, so that the failure frees the request's Idempotency-Key. */
export async function safeToRetry<Result>(work: Promise<Result>, log: Logger): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    const { code, message, details } = asRefusal(error, log);
    throw new PosternError(code, message, { ...details, safe_to_retry: true });
  }
}

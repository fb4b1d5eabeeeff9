import { ApiError } from "@/components/api/api-error";

/** Whether the message that failed may have gone out all the same. */
export function mayHaveSent(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false;
  const { outcome, reason, safe_to_retry } = error.details;
  return (
    outcome === "unknown" ||
    safe_to_retry === false ||
    reason === "outcome_unknown" ||
    reason === "in_progress"
  );
}

/** Whether the request's Idempotency-Key has its last answer, so that another try needs a new one. */
export function isFinal(error: unknown): boolean {
  if (!(error instanceof ApiError) || error.details.reason === "in_progress") return false;
  return error.code === "meta_error" || error.details.reason !== undefined;
}

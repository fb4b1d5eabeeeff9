import { PosternError } from "@/lib/base/errors";
import { graphFailureOf } from "@/lib/base/graph/failures";
import { explainMetaError } from "@/lib/whatsapp/error-codes";

const UNKNOWN_OUTCOME =
  "Meta gave no answer, so the outcome is unknown: the message may have been sent. If it was, its status will appear in the conversation. Look there before you send it again.";

/** Says whether the message went out, and frees the Idempotency-Key only when it surely did not. */
export function sendFailure(error: unknown): unknown {
  const failure = graphFailureOf(error);
  if (!failure) return error;
  if (failure.outcome === "unknown") return new PosternError("meta_error", UNKNOWN_OUTCOME, failure);
  const known = failure.reason === "refused" ? explainMetaError(failure.meta_code ?? -1) : undefined;
  const advice = known ? `${known.title}. ${known.advice} ` : "";
  return new PosternError("meta_error", advice + (error as Error).message, {
    ...failure,
    // Meta does not say how far it had got when it had a fault of its own.
    safe_to_retry: failure.reason !== "passing_fault" && (failure.http_status ?? 0) < 500,
  });
}

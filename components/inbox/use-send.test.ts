import { expect, it } from "vitest";
import { ApiError } from "@/components/api/api-error";
import { isFinal, mayHaveSent } from "./use-send";

it.each([
  ["meta_error", { reason: "refused", safe_to_retry: true }, false, true],
  ["meta_error", { reason: "passing_fault", safe_to_retry: false }, true, true],
  ["meta_error", { reason: "no_answer", outcome: "unknown" }, true, true],
  ["conflict", { reason: "outcome_unknown" }, true, true],
  ["conflict", { reason: "in_progress" }, true, false],
  ["unavailable", {}, false, false],
] as const)(
  "after %s with %j, it may have been sent: %s; the key is spent: %s",
  (code, details, sent, final) => {
    const error = new ApiError(500, code, "", details);
    expect([mayHaveSent(error), isFinal(error)]).toEqual([sent, final]);
  },
);

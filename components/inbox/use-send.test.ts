import { expect, it } from "vitest";
import { ApiError } from "@/components/api/api-error";
import { mayHaveSent } from "./use-send";

it.each([
  ["meta_error", { reason: "refused", safe_to_retry: true }, false],
  ["meta_error", { reason: "passing_fault", safe_to_retry: false }, true],
  ["meta_error", { reason: "no_answer", outcome: "unknown" }, true],
  ["conflict", { reason: "outcome_unknown" }, true],
  ["conflict", { reason: "in_progress" }, true],
  ["unavailable", { outcome: "sent" }, true],
  ["unavailable", {}, false],
] as const)("after %s with %j, it may have been sent: %s", (code, details, sent) => {
  expect(mayHaveSent(new ApiError(500, code, "", details))).toBe(sent);
});

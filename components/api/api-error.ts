import type { ErrorCode, FieldProblem } from "@/lib/base/errors";

/** The API words these for a program that chooses its own Idempotency-Key. */
const KEY_PROBLEMS = new Map([
  ["in_progress", "Postern is still working on your first try. Try again in a moment to see how it went."],
  ["outcome_unknown", "Your first try was cut off, and may have taken effect. Check before you try again."],
]);

/** A refusal from the API, or, with status 0, no answer at all. */
export class ApiError extends Error {
  override name = "ApiError";

  constructor(
    readonly status: number,
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
    /** It is the stored answer to an earlier try under the same Idempotency-Key. */
    readonly isRepeated = false,
  ) {
    super(message);
  }

  get fields(): FieldProblem[] {
    return (this.details.fields as FieldProblem[] | undefined) ?? [];
  }

  static async from(response: Response): Promise<ApiError> {
    // A proxy in front of Postern answers with a page of its own.
    const error = (await response.json().catch(() => undefined))?.error;
    const { status, headers } = response;
    if (!error?.code) return new ApiError(status, "unavailable", `The server answered with HTTP ${status}.`);
    const message = KEY_PROBLEMS.get(error.details?.reason) ?? error.message;
    return new ApiError(status, error.code, message, error.details ?? {}, headers.has("Idempotent-Replayed"));
  }
}

export function isSignedOut(error: unknown): boolean {
  return error instanceof ApiError && error.status === 401;
}

/** How many there are by now, if an action was refused because they are more than its screen had counted. */
export function changedCount(error: unknown): number | undefined {
  return error instanceof ApiError && error.details.reason === "count_changed"
    ? Number(error.details.matching)
    : undefined;
}

/** Whether what was asked for is gone, or is not this person's to see. */
export function isOutOfReach(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 403 || error.status === 404);
}

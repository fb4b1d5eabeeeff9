import type { ErrorCode, FieldProblem } from "@/lib/base/errors";

/** A refusal from the API, or, with status 0, no answer at all. */
export class ApiError extends Error {
  override name = "ApiError";

  constructor(
    readonly status: number,
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  get fields(): FieldProblem[] {
    return (this.details.fields as FieldProblem[] | undefined) ?? [];
  }

  static async from(response: Response): Promise<ApiError> {
    // A proxy in front of Postern answers with a page of its own.
    const error = (await response.json().catch(() => undefined))?.error;
    return error?.code
      ? new ApiError(response.status, error.code, error.message, error.details ?? {})
      : new ApiError(response.status, "unavailable", `The server answered with HTTP ${response.status}.`);
  }
}

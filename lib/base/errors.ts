export const ERROR_CODES = [
  "invalid_json",
  "unauthorized",
  "forbidden",
  "not_found",
  "method_not_allowed",
  "conflict",
  "limit_reached",
  "payload_too_large",
  "validation_failed",
  "webhook_verify_failed",
  "upgrade_required",
  "rate_limited",
  "internal_error",
  "meta_error",
  "unavailable",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface FieldProblem {
  path: string;
  message: string;
}

const POSTERN_ERROR = Symbol.for("postern.error");

/** A refusal that the caller can act on. Its message says what to change and is safe to show. */
export class PosternError extends Error {
  readonly [POSTERN_ERROR] = true;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
    this.name = "PosternError";
  }

  /** Next.js bundles its own copy of this class, and errors cross between the two copies. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && POSTERN_ERROR in value;
  }
}

export function notFound(what: string): PosternError {
  return new PosternError("not_found", `This workspace has no ${what} with that id.`);
}

export function invalidFields(fields: FieldProblem[]): PosternError {
  const summary = fields.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join(" ");
  return new PosternError("validation_failed", summary, { fields });
}

export function invalidField(path: string, message: string): PosternError {
  return invalidFields([{ path, message }]);
}

/** Stops a start or a command. Its message is one plain sentence, printed without a stack. */
export class StartupError extends Error {
  override name = "StartupError";
}

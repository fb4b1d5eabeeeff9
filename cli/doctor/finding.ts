export interface Finding {
  /** A warning leaves the exit code at 0. `skipped` means that a check it depends on did not pass. */
  status: "ok" | "warning" | "failed" | "skipped";
  message: string;
  remedy: string | null;
}

export const ok = (message: string): Finding => ({ status: "ok", message, remedy: null });
export const warning = (message: string, remedy: string): Finding => ({ status: "warning", message, remedy });
export const failed = (message: string, remedy: string): Finding => ({ status: "failed", message, remedy });

export const NEEDS_DATABASE: Finding = { status: "skipped", message: "Needs the database.", remedy: null };

/** Errors that stop a start are worded "cause: remedy", and are split there. Any other gets `otherRemedy`. */
export function failedWith(error: unknown, otherRemedy: string): Finding {
  const { message } = error as Error;
  const [, cause, first, rest] = /^(.*): ([a-z])((?:[^:]|:\/\/)*\.)$/.exec(message) ?? [];
  return cause && first ? failed(`${cause}.`, first.toUpperCase() + rest) : failed(message, otherRemedy);
}

export function reasonOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return (message || String(code)).trim();
}

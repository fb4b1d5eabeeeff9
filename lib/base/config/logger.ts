import { pino, stdTimeFunctions, type Logger } from "pino";
import type { Settings } from "./settings";

export type { Logger };

/** Errors from the database can quote a row or a query's arguments, so only their kind and place are kept. */
function describeError(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { type: typeof error };
  const code = "code" in error ? String(error.code) : undefined;
  const mayQuoteData =
    error instanceof SyntaxError || error.name.startsWith("Prisma") || /^22...$/.test(code ?? "");
  return {
    type: error.name,
    code,
    message: mayQuoteData ? undefined : error.message,
    stack: error.stack
      ?.split("\n")
      .filter((line) => line.startsWith("    at "))
      .slice(0, 8)
      .map((line) => line.trim()),
  };
}

/** JSON lines on standard output. Log an error under `err`, and never a secret or a message's content. */
export function createLogger(level: Settings["logLevel"]): Logger {
  return pino({
    level,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
    serializers: { err: describeError },
  });
}

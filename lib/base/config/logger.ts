import { pino, stdTimeFunctions, type DestinationStream, type Logger, type LoggerOptions } from "pino";
import { MINUTE } from "@/lib/base/clock";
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

const SAME_ERRORS_A_MINUTE = 10;

/** A full disk fails every request alike, and logging each would fill another. The rest are counted, in one line a minute. */
function thinOutRepeats(): NonNullable<LoggerOptions["hooks"]>["logMethod"] {
  const counts = new Map<string, number>();
  return function (args, write) {
    const [fields, message] = args as [{ err?: unknown } | undefined, string | undefined];
    if (fields?.err === undefined) return write.apply(this, args);
    const { name, code } = Object(fields.err) as NodeJS.ErrnoException;
    const key = `${message} ${name} ${code}`;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    if (count <= SAME_ERRORS_A_MINUTE) write.apply(this, args);
    if (count > 1) return;
    setTimeout(() => {
      const unlogged = (counts.get(key) ?? 0) - SAME_ERRORS_A_MINUTE;
      counts.delete(key);
      if (unlogged > 0) write.call(this, { err: fields.err, unlogged }, message);
    }, MINUTE).unref();
  };
}

/** JSON lines on standard output. Log an error under `err`, and never a secret or a message's content. */
export function createLogger(level: Settings["logLevel"], destination?: DestinationStream): Logger {
  return pino(
    {
      level,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
      hooks: { logMethod: thinOutRepeats() },
    },
    destination,
  );
}

import { z } from "zod";
import { ATTEMPT_ERROR_NAMES, type AttemptError } from "./attempt-errors";

export const EXCERPT_BYTES = 2048;

/** What a receiver made of one request, as attempts, pings and test sends show it. */
export const answerShape = {
  succeeded: z.boolean(),
  duration_ms: z.int(),
  http_status: z.int().nullable(),
  error: z
    .enum(ATTEMPT_ERROR_NAMES)
    .nullable()
    .describe("Why there was no answer. Null when there is an http_status."),
  explanation: z.string().describe("The outcome in plain words."),
  fix: z.string().nullable().describe("The likeliest remedy."),
  response_headers: z.record(z.string(), z.string()).nullable(),
  body_excerpt: z.string().nullable().describe("The first 2 KiB of the answer."),
};

export type ShownAnswer = z.infer<z.ZodObject<typeof answerShape>>;

/** A status, or else an error. */
export interface Answer {
  httpStatus: number | null;
  error: AttemptError | null;
  headers: Record<string, string> | null;
  excerpt: Uint8Array | null;
  durationMs: number;
}

/** The most that an endpoint may be given to answer. */
export const LONGEST_TIMEOUT_MS = 60_000;

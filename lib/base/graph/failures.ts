import { subscribe } from "node:diagnostics_channel";
import type { DiagnosticsChannel } from "undici";
import { z } from "zod";
import { PosternError } from "@/lib/base/errors";
import { diagnose } from "@/lib/base/http/attempt-errors";
import { proxyFailureOf } from "@/lib/base/http/proxy";

const EXPLANATIONS = {
  handshake_refused:
    "Meta's handshake with the URL failed. Make it reachable from the internet, and have it answer a GET with hub.challenge when hub.verify_token is right.",
  token_expired:
    "Meta no longer accepts the source's access token. Make a new system user token and set it as the source's access_token.",
  permission_missing:
    "The source's access token lacks a permission. Give its system user this WhatsApp account, with whatsapp_business_management and whatsapp_business_messaging.",
  rate_limited: "Meta is limiting the rate of calls. Wait a few minutes and try again.",
  passing_fault: "Meta had a passing fault. Try again shortly.",
  unknown_object:
    "Meta knows no such id, or the source's access token may not see it. Check the id and the token.",
  refused: "Meta refused the request.",
  unreachable:
    "The Graph API could not be reached, so nothing was sent. Check this machine's network and POSTERN_GRAPH_URL.",
  no_answer: "Meta did not answer, so the request may or may not have been carried out.",
  unexpected_answer:
    "The answer was not one of the Graph API's, so the request may or may not have been carried out. Check POSTERN_GRAPH_URL.",
};

type GraphFailureReason = keyof typeof EXPLANATIONS;

/** The `details` of a `meta_error`. */
export type GraphFailure = {
  reason: GraphFailureReason;
  /** After `unknown` Meta may have acted, so a write must not simply be repeated. */
  outcome: "refused" | "not_sent" | "unknown";
  http_status?: number;
  meta_code?: number;
  meta_subcode?: number;
  meta_message?: string;
  fbtrace_id?: string;
};

// By code and never by status, since a rate limit can come as HTTP 400.
const CODES: [GraphFailureReason, number[]][] = [
  ["handshake_refused", [2200]],
  ["token_expired", [0, 190]],
  ["permission_missing", [3, 10, ...Array.from({ length: 100 }, (_, offset) => 200 + offset)]],
  ["rate_limited", [4, 80007, 80008, 130429, 131056]],
  // 1 is "unknown error", which says nothing of how far Meta had got.
  ["passing_fault", [1, 2, 131000, 131016, 131057]],
];
const UNKNOWN_OBJECT_SUBCODE = 33;
const MAX_QUOTE_LENGTH = 500;

const errorSchema = z.object({
  error: z.object({
    code: z.number(),
    message: z.string().catch(""),
    error_subcode: z.number().optional().catch(undefined),
    error_data: z.object({ details: z.string() }).optional().catch(undefined),
    fbtrace_id: z.string().optional().catch(undefined),
  }),
});

function graphError(failure: GraphFailure): PosternError {
  const quote = failure.meta_message ? ` Meta said: ${failure.meta_message}` : "";
  return new PosternError("meta_error", EXPLANATIONS[failure.reason] + quote, failure);
}

/** For an answer that is not the one asked for. */
export function answerError(httpStatus: number, body: unknown, accessToken: string): PosternError {
  const error = errorSchema.safeParse(body).data?.error;
  if (!error) return graphError({ reason: "unexpected_answer", outcome: "unknown", http_status: httpStatus });
  const otherwise = error.error_subcode === UNKNOWN_OBJECT_SUBCODE ? "unknown_object" : "refused";
  return graphError({
    reason: CODES.find(([, codes]) => codes.includes(error.code))?.[0] ?? otherwise,
    outcome: "refused",
    http_status: httpStatus,
    meta_code: error.code,
    meta_subcode: error.error_subcode,
    // Meta quotes a malformed token back.
    meta_message: `${error.message} ${error.error_data?.details ?? ""}`
      .replaceAll(accessToken, "[token]")
      .replaceAll("\0", "")
      .trim()
      .slice(0, MAX_QUOTE_LENGTH)
      .toWellFormed(),
    fbtrace_id: error.fbtrace_id,
  });
}

/** An error's code does not tell when it came: TLS gives the same ones in the handshake and after the request. */
const whileConnecting = new WeakSet<Error>();
subscribe("undici:client:connectError", (message) => {
  whileConnecting.add((message as DiagnosticsChannel.ClientConnectErrorMessage).error);
});

export function networkError(error: Error): PosternError {
  if (!whileConnecting.has(error)) return graphError({ reason: "no_answer", outcome: "unknown" });
  const failure: GraphFailure = { reason: "unreachable", outcome: "not_sent" };
  const proxyFailure = proxyFailureOf(error);
  if (!proxyFailure) return graphError(failure);
  const { explanation, fix } = diagnose(null, proxyFailure);
  return new PosternError("meta_error", `Meta was not reached. ${explanation} ${fix}`, failure);
}

export function graphFailureOf(error: unknown): GraphFailure | undefined {
  return error instanceof PosternError && error.code === "meta_error" && "outcome" in error.details
    ? (error.details as GraphFailure)
    : undefined;
}

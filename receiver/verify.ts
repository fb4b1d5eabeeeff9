import { checkTimestamped, SIGNATURE_HEADER } from "../lib/base/signing/timestamped-signature.js";
import type { PosternEvent, VerifyPing } from "./events.js";

/** The headers of a Node or Express request, or of a Fetch API request. */
export type RequestHeaders =
  Record<string, string | string[] | undefined> | { get(name: string): string | null };

export type VerificationFailure = "missing" | "expired" | "mismatch";

const EXPLANATIONS: Record<VerificationFailure, string> = {
  missing: `The request has no usable ${SIGNATURE_HEADER} header. Only the whabuzz format sends one.`,
  expired: "The signature's time is over 300 seconds from this machine's: check both clocks.",
  mismatch: "The signature does not match: check the secret, and pass the body exactly as it arrived.",
};

/** The request is not to be trusted. Answer it with 401. */
export class VerificationError extends Error {
  override name = "VerificationError";

  constructor(readonly reason: VerificationFailure) {
    super(EXPLANATIONS[reason]);
  }
}

function signatureIn(headers: RequestHeaders): string | undefined {
  if (typeof headers.get === "function") return headers.get(SIGNATURE_HEADER) ?? undefined;
  const wanted = SIGNATURE_HEADER.toLowerCase();
  return Object.entries(headers)
    .find(([name]) => name.toLowerCase() === wanted)?.[1]
    ?.toString();
}

function bytesOf(body: string | Uint8Array | ArrayBuffer): Uint8Array {
  if (typeof body === "string") return Buffer.from(body);
  if (body instanceof Uint8Array) return body;
  if (body instanceof ArrayBuffer) return new Uint8Array(body);
  throw new TypeError("verify needs the body as it arrived, not parsed. In Express, use express.raw().");
}

/**
 * Checks that a request came from Postern within the last five minutes, and gives what it holds.
 * Throws a `VerificationError` otherwise.
 */
export function verify(
  body: string | Uint8Array | ArrayBuffer,
  headers: RequestHeaders,
  secret: string,
  { now = new Date() }: { now?: Date } = {},
): PosternEvent | VerifyPing {
  // Anyone could sign with an empty secret.
  if (!secret?.trim()) throw new TypeError("verify needs the endpoint's secret.");
  const bytes = bytesOf(body);
  const check = checkTimestamped(signatureIn(headers), bytes, secret.trim(), now);
  if (check !== "valid") throw new VerificationError(check);
  return JSON.parse(new TextDecoder().decode(bytes)) as PosternEvent | VerifyPing;
}

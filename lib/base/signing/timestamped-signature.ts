import { createHmac, timingSafeEqual } from "node:crypto";

export const SIGNATURE_HEADER = "X-WhaBuzz-Signature";
export const SIGNATURE_TOLERANCE_SECONDS = 300;

function digest(secret: string, timestamp: string, body: readonly Uint8Array[]): string {
  const hmac = createHmac("sha256", secret).update(`${timestamp}.`);
  for (const part of body) hmac.update(part);
  return hmac.digest("hex");
}

/** `t=…,v1=…` with one `v1` for each secret. The body comes in parts so that a large one is never copied. */
export function signTimestamped(secrets: readonly string[], body: readonly Uint8Array[], time: Date): string {
  const timestamp = String(Math.floor(time.getTime() / 1000));
  return [`t=${timestamp}`, ...secrets.map((secret) => `v1=${digest(secret, timestamp, body)}`)].join(",");
}

export type SignatureCheck = "valid" | "missing" | "expired" | "mismatch";

export function checkTimestamped(
  header: string | undefined,
  body: Uint8Array,
  secret: string,
  now: Date,
): SignatureCheck {
  const parts = (header ?? "").split(",").map((part) => part.trim());
  const timestamp = parts.find((part) => /^t=\d+$/.test(part))?.slice(2);
  const claims = parts
    .filter((part) => /^v1=[0-9a-f]{64}$/.test(part))
    .map((part) => Buffer.from(part.slice(3)));
  if (timestamp === undefined || claims.length === 0) return "missing";
  const expected = Buffer.from(digest(secret, timestamp, [body]));
  if (!claims.some((claim) => timingSafeEqual(claim, expected))) return "mismatch";
  return Math.abs(now.getTime() / 1000 - Number(timestamp)) > SIGNATURE_TOLERANCE_SECONDS
    ? "expired"
    : "valid";
}

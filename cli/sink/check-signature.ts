import type { IncomingHttpHeaders } from "node:http";
import { SECOND } from "@/lib/base/clock";
import { isSignedByMeta, META_SIGNATURE_HEADER } from "@/lib/base/signing/meta-signature";
import {
  checkTimestamped,
  SIGNATURE_HEADER,
  SIGNATURE_TOLERANCE_SECONDS,
  type SignatureCheck,
} from "@/lib/base/signing/timestamped-signature";
import { standard } from "@/lib/delivery/formats/standard";

export interface Signed {
  body: Buffer;
  headers: IncomingHttpHeaders;
  receivedAt: Date;
}

function checkStandard({ body, headers, receivedAt }: Signed, secret: string): SignatureCheck {
  const now = new Date(Number(headers["webhook-timestamp"]) * SECOND);
  const expected = standard.sign([secret], { id: String(headers["webhook-id"]), body: [body], now });
  if (
    !String(headers["webhook-signature"])
      .split(" ")
      .includes(expected["webhook-signature"] ?? "")
  )
    return "mismatch";
  return Math.abs(receivedAt.getTime() - now.getTime()) <= SIGNATURE_TOLERANCE_SECONDS * SECOND
    ? "valid"
    : "expired";
}

/** The headers tell the format. */
function check(request: Signed, secret: string): SignatureCheck {
  const { body, headers, receivedAt } = request;
  if (headers["webhook-signature"]) return checkStandard(request, secret);
  if (headers[META_SIGNATURE_HEADER]) {
    const claims = [headers[META_SIGNATURE_HEADER], headers[`${META_SIGNATURE_HEADER}-previous`]];
    return claims.some((claim) => isSignedByMeta(claim?.toString(), body, [secret])) ? "valid" : "mismatch";
  }
  const timestamped = headers[SIGNATURE_HEADER.toLowerCase()] ?? headers["cosend-signature"];
  return checkTimestamped(timestamped?.toString(), body, secret, receivedAt);
}

export function checkSignature(request: Signed, secrets: readonly string[]): SignatureCheck | "unchecked" {
  const checks = secrets.map((secret) => check(request, secret));
  return checks.find((result) => result !== "mismatch") ?? checks[0] ?? "unchecked";
}

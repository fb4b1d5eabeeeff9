import { SIGNATURE_HEADER, signTimestamped } from "@/lib/base/signing/timestamped-signature";
import { cosendType } from "@/lib/delivery/snapshots/cosend-body";
import { envelopeParts } from "@/lib/log/events/envelope";
import { newSecret, protocolHeaders, type Format } from "./format";
import { meta } from "./meta";
import type { FormatName } from "./schemas";
import { standard } from "./standard";

const whabuzz: Format = {
  name: "whabuzz",
  verifiedBy: "challenge",
  newSecret,
  body: envelopeParts,
  headers: protocolHeaders,
  sign: (secrets, { body, now }) => ({ [SIGNATURE_HEADER]: signTimestamped(secrets, body, now) }),
};

/** Stripe's manner: the resource as it was at the event, rather than Meta's words. */
const cosend: Format = {
  name: "cosend",
  verifiedBy: "any_2xx",
  newSecret,
  needsRaw: false,
  needsSnapshot: true,
  body({ snapshot }) {
    if (!snapshot) throw new Error("A cosend body was asked for before its snapshot was loaded.");
    return [snapshot];
  },
  headers: (attempt) => protocolHeaders({ ...attempt, eventType: cosendType(attempt.eventType) }),
  sign: (secrets, { body, now }) => ({ "Cosend-Signature": signTimestamped(secrets, body, now) }),
};

const FORMATS_BY_NAME: Record<FormatName, Format> = { whabuzz, standard, cosend, meta };

/** For an endpoint or an attempt, or for input that leaves the format to the default. */
export function formatOf({ format = "whabuzz" }: { format?: string }): Format {
  return FORMATS_BY_NAME[format as FormatName];
}

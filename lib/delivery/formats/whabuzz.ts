import { SIGNATURE_HEADER, signTimestamped } from "@/lib/base/signing/timestamped-signature";
import { envelopeParts } from "@/lib/log/events/envelope";
import { newSecret, protocolHeaders, type Format } from "./format";

export const whabuzz: Format = {
  name: "whabuzz",
  verifiedBy: "challenge",
  newSecret,
  body: envelopeParts,
  headers: protocolHeaders,
  sign: (secrets, { body, now }) => ({ [SIGNATURE_HEADER]: signTimestamped(secrets, body, now) }),
};

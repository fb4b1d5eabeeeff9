import { envelopeParts } from "@/lib/events/envelope";
import { SIGNATURE_HEADER, signTimestamped } from "@/lib/signing/timestamped-signature";
import { newSecret } from "../new-secret";
import { protocolHeaders } from "../protocol-headers";
import type { Format } from "./format";

export const whabuzz: Format = {
  name: "whabuzz",
  verifiedBy: "challenge",
  newSecret,
  body: envelopeParts,
  headers: protocolHeaders,
  sign: (secrets, { body, now }) => ({ [SIGNATURE_HEADER]: signTimestamped(secrets, body, now) }),
};

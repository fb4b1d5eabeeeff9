import { signTimestamped } from "@/lib/base/signing/timestamped-signature";
import { cosendType } from "@/lib/delivery/snapshots/cosend-body";
import { newSecret, protocolHeaders, type Format } from "./format";

/** Stripe's manner: the resource as it was at the event, rather than Meta's words. */
export const cosend: Format = {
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

import { signAsMeta } from "@/lib/base/signing/meta-signature";
import { fieldOfType } from "@/lib/whatsapp/meta-shape";
import { newSecret, protocolHeaders, type Format } from "./format";
import { metaBody } from "./meta-body";

/** What Meta itself would send, for tools that expect to be its one callback. */
export const meta: Format = {
  name: "meta",
  verifiedBy: "handshake",
  newSecret,
  takes: (eventType) => fieldOfType(eventType) !== undefined,
  needsRaw: true,
  body: (event, raw) => [metaBody(event, raw)],
  headers: protocolHeaders,
  sign([secret = "", previous], { body }) {
    const bytes = Buffer.concat(body);
    // Receivers compare Meta's header whole, so it has no room for a second signature.
    return {
      "X-Hub-Signature-256": signAsMeta(secret, bytes),
      ...(previous && { "X-Hub-Signature-256-Previous": signAsMeta(previous, bytes) }),
    };
  },
};

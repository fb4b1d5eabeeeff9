import { createHmac, randomBytes } from "node:crypto";
import { envelopeParts } from "@/lib/log/events/envelope";
import { protocolHeaders, type Format } from "./format";

const PREFIX = "whsec_";

/** Unlike in the other formats, the key is what the secret encodes. */
function keyOf(secret: string): Buffer {
  return Buffer.from(secret.slice(PREFIX.length), "base64");
}

/** Standard Webhooks. */
export const standard: Format = {
  name: "standard",
  verifiedBy: "challenge",
  newSecret: () => PREFIX + randomBytes(32).toString("base64"),
  secretProblem: (secret) =>
    secret === PREFIX + keyOf(secret).toString("base64")
      ? undefined
      : "The standard format needs whsec_ followed by plain base64, with its padding.",
  body: envelopeParts,
  headers: protocolHeaders,
  sign(secrets, { id, body, now }) {
    const timestamp = String(Math.floor(now.getTime() / 1000));
    const signatures = secrets.map((secret) => {
      const hmac = createHmac("sha256", keyOf(secret)).update(`${id}.${timestamp}.`);
      for (const part of body) hmac.update(part);
      return `v1,${hmac.digest("base64")}`;
    });
    return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": signatures.join(" ") };
  },
};

import { randomUUID } from "node:crypto";
import { EVENT_TYPES } from "./catalogue";
import { sha256 } from "./dedupe-keys";
import { SAMPLE_WABA_ID, sampleValues } from "./sample-values";

/** A made-up POST from Meta that splits into one fact of `eventType`. Each `unique` gives another dedupe key. */
export function sampleBody(eventType: string, now: Date, unique: string = randomUUID()): Buffer | undefined {
  const info = EVENT_TYPES.find(({ name }) => name === eventType);
  if (!info || info.isRaised) return undefined;
  const digest = sha256(unique);
  if (info.field === null)
    return Buffer.from(`This made-up body is not JSON. Sample ${digest.slice(0, 16)}.`);

  const seconds = Math.floor(now.getTime() / 1000);
  // Fifteen digits, like Meta's ids, and few enough for a JavaScript number.
  const serial = 10 ** 14 + Number.parseInt(digest.slice(0, 12), 16);
  const value = sampleValues({ seconds, serial, token: digest.slice(0, 32).toUpperCase() })[eventType];
  const isConversation = value !== undefined && "messaging_product" in value;
  const entry = {
    id: SAMPLE_WABA_ID,
    time: isConversation ? undefined : seconds,
    changes: [{ field: info.field, value }],
  };
  return Buffer.from(JSON.stringify({ object: "whatsapp_business_account", entry: [entry] }));
}

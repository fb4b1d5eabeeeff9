import { signAsMeta } from "@/lib/base/signing/meta-signature";
import { toStoredText } from "@/lib/log/store/stored-event";
import { parseJson } from "@/lib/whatsapp/json/parse";
import { JsonObject, member, type Json } from "@/lib/whatsapp/json/value";
import { changeOfEvent, fieldOfType, writeAsMeta } from "@/lib/whatsapp/meta-shape";
import { splitIntoParts, type Part } from "@/lib/whatsapp/split-body";
import { newSecret, protocolHeaders, type Format, type SendableEvent } from "./format";

interface Origins {
  factCount: number;
  partsByKey: Map<string | null, Part>;
}

/** A thousand events can share one POST, which is then split once for as long as it is held. */
const originsByPost = new WeakMap<Uint8Array, Origins>();

function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function originsOf(raw: Uint8Array, receivedAt: Date): Origins {
  const known = originsByPost.get(raw);
  if (known) return known;
  const keyed = (splitIntoParts(bufferOf(raw), receivedAt) ?? []).flatMap((part) =>
    part.facts.map(({ dedupeKey }) => [toStoredText(dedupeKey), part] as const),
  );
  // Of two facts under one key, the log holds the first.
  const origins = { factCount: keyed.length, partsByKey: new Map(keyed.reverse()) };
  originsByPost.set(raw, origins);
  return origins;
}

/** Meta's POST as it would have been with this event alone in it. */
export function metaBody(event: SendableEvent, raw: Uint8Array | null | undefined): Uint8Array {
  const origins = raw ? originsOf(raw, event.receivedAt) : undefined;
  const part = origins?.partsByKey.get(event.dedupeKey);
  if (raw && part && origins?.factCount === 1 && !event.isTest) return raw;

  const extras: [string, Json][] = event.isTest ? [["test", true]] : [];
  if (part?.facts.length === 1) return writeAsMeta([part], extras);

  const data = parseJson(event.data ?? "{}");
  const unparsed = event.type === "meta.unparsed" && member(data, "body_base64");
  if (typeof unparsed === "string") return Buffer.from(unparsed, "base64");
  // An erasure can take the POST from an event that stays, and its entry's time with it.
  const entry = part?.entry ?? new JsonObject(new Map([["id", parseJson(`"${event.wabaId ?? ""}"`)]]));
  // Meta explains a message that it could not pass on in `errors` beside it, and tools read the two together.
  const errors =
    event.type === "message.inbound" ? member(member(part?.change, "value"), "errors") : undefined;
  const whole =
    errors && data instanceof JsonObject
      ? new JsonObject(new Map([...data.members, ["errors", errors]]))
      : data;
  return writeAsMeta([{ entry, change: changeOfEvent(event.type, whole) }], extras);
}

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

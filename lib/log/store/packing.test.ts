import { hash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { EVENT_TYPES } from "@/lib/whatsapp/catalogue";
import { sampleBody } from "@/lib/whatsapp/sample-body";
import { splitBody } from "@/lib/whatsapp/split-body";
import { NO_IDS, packJson, packKey, unpackJson, unpackKey } from "./packing";
import { PHRASES } from "./phrases";
import { toStoredText } from "./stored-event";

const NOW = new Date("2027-01-15T08:10:00Z");
const RUNS = { seed: 20270115, numRuns: 500 };

const stored = fc.string({ unit: "binary", maxLength: 8 }).map(toStoredText);
const id = fc.oneof(fc.constantFrom(null, "", "1", "1555", "read", "id", "$&"), stored);
const ids = fc.record({ wamid: id, phoneNumberId: id, wabaId: id });

test("any text that JSON can hold unpacks to itself, whether it was packed or not", () => {
  const phrase = fc.constantFrom(...PHRASES);
  const piece = fc.oneof(
    phrase,
    phrase.map((whole) => whole.slice(1)),
    fc.constantFrom('"', '"1"', '"1555"', '"$&"', "\t", "\r\n", "\u2028", "😀"),
    stored,
  );
  fc.assert(
    fc.property(fc.array(piece), ids, (pieces, own) => {
      const text = pieces.join("");
      expect(unpackJson(packJson(text, own).toString(), own)).toBe(text);
      expect(unpackJson(packJson(text, NO_IDS).toString(), own)).toBe(text);
      expect(unpackJson(text, own)).toBe(text);
      const key = { dedupeKey: `st:${own.wamid}:${toStoredText(text)}`, wamid: own.wamid };
      expect(unpackKey({ ...key, dedupeKey: packKey(key) })).toBe(key.dedupeKey);
    }),
    RUNS,
  );
});

test("a person's ids can be found in every kind of packed event, and a status takes under a third", () => {
  for (const { name } of EVENT_TYPES) {
    const body = sampleBody(name, NOW, "packing");
    if (!body) continue;
    const [fact] = splitBody(body, NOW).facts;
    // One that is part of the person's number must leave that whole.
    const packed = packJson(fact.data, { ...fact, wabaId: "2025550" });
    for (const person of ["12025550142", "US.10000000000000000042"])
      expect(packed.split(person).length, name).toBe(fact.data.split(person).length);
    if (name === "message.status")
      expect(Buffer.byteLength(packJson(body.toString(), fact))).toBeLessThan(body.length / 3);
  }
});

test("no phrase takes a part of what erasure searches for", () => {
  for (const sought of ['"system":', '"threads":', 'message_id"'])
    for (const before of ["{", ",", '",', "},", '{"', ',"original_'])
      for (const phrase of PHRASES)
        expect(packJson(`${phrase}${before}${sought}:${phrase}`, NO_IDS)).toContain(sought);
});

test("the phrases that stored rows name are where they were", () => {
  expect(hash("sha256", PHRASES.slice(0, 82).join("\n"))).toBe(
    "07efcd8c5a9061129505ef325441a30a0b5d717ce1dc02adcdd8b75385a3fcd8",
  );
  const row = { wamid: "wamid.A", phoneNumberId: "1065", wabaId: "1022" };
  expect(unpackJson("\x05\x03,\x02,\x01\x1f\x04!", row)).toBe(
    '{"object":"whatsapp_business_account","entry":[{"id":"1022","1065","wamid.A","biz_opaque_callback_data":","status":"failed","timestamp":"',
  );
});

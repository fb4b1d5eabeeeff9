import { hash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { HEADER_PHRASES, packHeaders, unpackHeaders } from "./packed-headers";

const AT = new Date("2027-01-15T08:10:00.250Z");

test("any headers come back as they were, in their order", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom(...HEADER_PHRASES, "date", "server", "1800000600", AT.toUTCString()),
  );
  fc.assert(
    fc.property(fc.dictionary(text, text), (headers) => {
      expect(JSON.stringify(unpackHeaders(packHeaders(headers, AT), AT))).toBe(JSON.stringify(headers));
    }),
    { seed: 20270115, numRuns: 300 },
  );
});

test("the phrases that stored attempts name are where they were", () => {
  expect(hash("sha256", HEADER_PHRASES.slice(0, 37).join("\n"))).toBe(
    "9b44f660f8d7bef9c3d48d044a858841309d3d47fbeb59c3c1c0ce6d9e81e497",
  );
  expect(unpackHeaders('\x05\x01\x06ab",\x07\x02"}', AT)).toEqual({
    "X-WhaBuzz-Signature": "t=1800000600,v1=ab",
    date: "Fri, 15 Jan 2027 08:10:00 GMT",
  });
});

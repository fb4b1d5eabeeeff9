import fc from "fast-check";
import { expect, it } from "vitest";
import { parseJson } from "./parse";
import { writeCanonical, writeJson } from "./write";

const RUNS = { seed: 20270115, numRuns: 3000 };
const TOKENS = [
  ...'{}[],:"\\/ \t\n\r\f\0\u00a0\ufeff-+.eE019ué',
  '"a"',
  '"a":',
  "true",
  "false",
  "null",
  "\\u00e9",
  "\\ud83d",
];

const token = fc.constantFrom(...TOKENS);
const document = fc
  .tuple(fc.jsonValue({ maxDepth: 3 }), fc.constantFrom("", "\t", " \r"))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

function outcome(read: () => unknown) {
  try {
    return { value: read() };
  } catch (error) {
    return { error: (error as Error).name };
  }
}

function agreesWithNative(text: string) {
  const native = outcome(() => JSON.parse(text));
  const ours = outcome(() => parseJson(text));
  expect(ours.error).toBe(native.error);
  if (native.error) return;
  expect(JSON.parse(writeJson(parseJson(text)))).toEqual(native.value);
  expect(JSON.parse(writeCanonical(parseJson(text)))).toEqual(native.value);
}

it("reads and writes back what JSON.parse reads", () => {
  fc.assert(fc.property(document, agreesWithNative), { ...RUNS, numRuns: 500 });
});

it("agrees with JSON.parse on strings of tokens", () => {
  fc.assert(fc.property(fc.string({ unit: token, maxLength: 6 }), agreesWithNative), RUNS);
});

it("agrees with JSON.parse on documents with one slip", () => {
  const damaged = fc
    .tuple(document, fc.nat(), fc.nat(1), fc.option(token, { nil: "" }))
    .map(([text, place, removed, added]) => {
      const at = place % text.length;
      return text.slice(0, at) + added + text.slice(at + removed);
    });
  fc.assert(fc.property(damaged, agreesWithNative), RUNS);
});

it.each([
  "01",
  "1.",
  "-",
  "1e",
  "[1,]",
  '{"a":1,}',
  '"\\x"',
  '"\\u12"',
  '"\\',
  "nul",
  '{"a":1,"a":2}',
  "-0.0e-0",
])("agrees with JSON.parse on %s", agreesWithNative);

it("keeps digits and key order, and sorts keys only in the canonical form", () => {
  const value = parseJson('{ "b": 123456789012345678901.10, "2": [ {} ], "1": "\\u0041" }');
  expect(writeJson(value)).toBe('{"b":123456789012345678901.10,"2":[{}],"1":"A"}');
  expect(writeCanonical(value)).toBe('{"1":"A","2":[{}],"b":123456789012345678901.10}');
});

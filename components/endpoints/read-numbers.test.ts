import { expect, test } from "vitest";
import { checkNumbers, readNumbers } from "./read-numbers";

const [US, UK, NEW] = ["106540352242922", "106540352242923", "106540352242999"];
const OWN = [
  { id: US, name: "+12025550100" },
  { id: UK, name: "+44 7700 900123" },
];

test.each([
  ["+1 202-555-0100", [US]],
  ["(202) 555 0100; 07700 900123", [US, UK]],
  ["+1 202 555 0100 +44 7700 900123", [US, UK]],
  [`12025550100, ${US}`, [US]],
  [` ${UK} ${NEW},`, [UK, NEW]],
  ["", []],
])("%j is understood", (text, ids) => {
  expect(readNumbers(text, OWN)).toEqual(ids);
  expect(checkNumbers(ids, OWN)).toBeUndefined();
});

test("a stranger's phone number is refused whole, and what is stored is left alone", () => {
  expect(checkNumbers(readNumbers("+1 202 555 0199", OWN), OWN)).toMatch(/^\+1 202 555 0199 is not one/);
  const stored = ["+1", "202-555-0100"];
  expect(readNumbers(stored.join(", "), OWN, stored)).toEqual(stored);
  expect(checkNumbers(stored, OWN, stored)).toBeUndefined();
});

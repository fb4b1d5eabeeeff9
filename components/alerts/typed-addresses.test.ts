import { expect, test } from "vitest";
import { typedAddresses } from "./typed-addresses";

test.each([
  ["Jo <jo@example.com>", ["jo@example.com"]],
  ['"Doe, Jo" <jo@example.com>, al@example.com', ["jo@example.com", "al@example.com"]],
  ["Doe, Jo <jo@example.com>; O'Brien <al@example.com>;", ["jo@example.com", "al@example.com"]],
  ["al@example.com, Jo<jo@example.com>", ["al@example.com", "jo@example.com"]],
  ["Jo@example.com <jo@example.com>", ["Jo@example.com"]],
  ['"jo@example.com","al@example.com"', ["jo@example.com", "al@example.com"]],
  ["jo@example.com\tal@example.com \r\n\r\n", ["jo@example.com", "al@example.com"]],
  ["Jo Doe; al@example.com, jo.example.com", ["Jo Doe", "al@example.com", "jo.example.com"]],
  [" \n", []],
])("%j is read as %j", (list, entries) => {
  expect(typedAddresses(list).map(({ text }) => text)).toEqual(entries);
});

test("an entry knows its line", () => {
  expect(typedAddresses("jo@example.com\n\nAl Doe").at(-1)).toEqual({ text: "Al Doe", line: 3 });
});

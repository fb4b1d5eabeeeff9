import { expect, test } from "vitest";
import { countryOf } from "./country";

test.each([
  ["12025550142", null, "US"],
  ["14165550142", null, "CA"],
  ["15550001111", null, "US"],
  ["447700900123", null, "GB"],
  ["441534123456", null, "JE"],
  ["77011234567", null, "KZ"],
  ["5215512345678", null, "MX"],
  ["551187654321", "US.1349", "BR"],
  [null, "DE.1349", "DE"],
  ["9991234567", null, null],
  ["111", null, null],
  ["not a number", "nor an id", null],
])("the number %s and the user id %s are in %s", (waId, userId, country) => {
  expect(countryOf({ waId, userId })).toBe(country);
});

import { expect, it } from "vitest";
import { EVENT_TYPES } from "./catalogue";
import { sampleBody } from "./sample-body";
import { splitBody } from "./split-body";

const NOW = new Date("2027-01-15T08:10:00Z");

const FROM_META = EVENT_TYPES.filter(({ isRaised }) => !isRaised);

it.each(FROM_META)("makes a body that is one $name, and a new one each time", ({ name }) => {
  const factsOf = (unique?: string) => splitBody(sampleBody(name, NOW, unique)!, NOW).facts;
  expect(factsOf().map(({ type }) => type)).toEqual([name]);
  expect(sampleBody(name, NOW, "a")).toEqual(sampleBody(name, NOW, "a"));
  expect(new Set(["a", "b", undefined, undefined].map((unique) => factsOf(unique)[0].dedupeKey)).size).toBe(
    4,
  );
});

it.each(["message.outbound", "meta.novel", "constructor", ""])("has no sample of %j", (name) => {
  expect(sampleBody(name, NOW)).toBeUndefined();
});

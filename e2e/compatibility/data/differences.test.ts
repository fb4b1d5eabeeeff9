import { expect, test } from "vitest";
import { differences } from "./differences";

const recorded = { id: "a", finished_at: null, data: [{ seq: 1 }, { seq: 2 }], backlog: { age_seconds: 5 } };

test.each([
  ["a new field", { priority: 1 }],
  ["a new field of an item", { data: [{ seq: 1, line: "x" }, { seq: 2 }] }],
  ["another value of what follows the clock", { backlog: { age_seconds: 9 } }],
])("%s is no difference", (_, change) => {
  expect(differences(recorded, { ...recorded, ...change })).toEqual([]);
});

test.each([
  [{ id: undefined }, ".id is gone"],
  [{ finished_at: undefined }, ".finished_at is gone"],
  [{ id: "b" }, '.id was "a", is "b"'],
  [{ finished_at: {} }, ".finished_at was null, is {}"],
  [{ data: [{ seq: 1 }, { seq: "2" }] }, '.data.1.seq was 2, is "2"'],
  [{ data: [{ seq: 1 }] }, ".data had 2 items, and has 1"],
  [{ data: [{ seq: 1 }, { seq: 2 }, { seq: 2 }] }, ".data had 2 items, and has 3"],
  [{ backlog: { age_seconds: null } }, ".backlog.age_seconds was 5, is null"],
])("%o is found: %s", (change, found) => {
  expect(differences(recorded, { ...recorded, ...change })).toEqual([found]);
});

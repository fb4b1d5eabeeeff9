import { expect, test } from "vitest";
import { readTypedTime, toTypedTime } from "./typed-time";

test.each([
  ["", "00:00:00"],
  ["9", "09:00:00"],
  ["930", "09:30:00"],
  [" 14.30 ", "14:30:00"],
  ["14:30:15", "14:30:15"],
  ["2:30 PM", "14:30:00"],
  ["12am", "00:00:00"],
])("the time %j is %s in the viewer's zone", (time, meant) => {
  const { instant } = readTypedTime({ date: "2026-12-01", isDateUnfinished: false, time });
  expect(instant).toBe(new Date(`2026-12-01T${meant}`).toISOString());
  expect(readTypedTime(toTypedTime(instant))).toEqual({ instant });
});

test.each([
  [{ isDateUnfinished: true }, /Finish the date/],
  [{ time: "14:30" }, /date too/],
  [{ date: "0026-12-01" }, /year in full/],
  [{ date: "2026-12-01", time: "25:00" }, /Write the time/],
  [{ date: "2026-12-01", time: "noon" }, /Write the time/],
])("%j is a problem, and never the lack of a limit", (typed, problem) => {
  expect(readTypedTime({ ...toTypedTime(undefined), ...typed })).toEqual({
    problem: expect.stringMatching(problem),
  });
});

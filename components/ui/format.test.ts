import { expect, test } from "vitest";
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatPercent,
  formatRelative,
  formatTime,
} from "./format";

test.each([
  [0, "0 ms"],
  [999.6, "1 s"],
  [1240, "1.2 s"],
  [59_600, "1 min"],
  [270_000, "4 min 30 s"],
  [86_399_000, "23 h 59 min"],
  [187_200_000, "2 d 4 h"],
])("%d ms reads as %s", (milliseconds, text) => {
  expect(formatDuration(milliseconds)).toBe(text);
});

test("a share reads as all or none only when it is", () => {
  expect([0, 0.00001, 0.5, 0.99999, 1].map(formatPercent)).toEqual(["0%", "<0.1%", "50%", "99.9%", "100%"]);
});

test("sizes take the largest unit that fits", () => {
  expect([0, 1023, 2048, 3.5 * 2 ** 20].map(formatBytes)).toEqual(["0 B", "1,023 B", "2 KiB", "3.5 MiB"]);
});

test("a count agrees with its noun", () => {
  expect(formatCount(1, "event")).toBe("1 event");
  expect(formatCount(1200, "delivery", "deliveries")).toBe("1,200 deliveries");
});

test("relative times tell past from future", () => {
  expect([-1000, -90_000, 7_200_000].map(formatRelative)).toEqual(["just now", "1 min ago", "in 2 h"]);
});

test("a time is shown in the zone asked for", () => {
  expect(formatTime("2026-12-01T00:30:05Z", "second", "UTC")).toBe("Dec 1, 00:30:05");
  expect(formatTime("2026-12-01T00:30:05Z", "minute", "America/Lima")).toBe("Nov 30, 19:30");
});

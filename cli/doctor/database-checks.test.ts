import { expect, test } from "vitest";
import { checkClock } from "./database-checks";

const now = new Date("2027-01-15T08:00:00Z");

test.each([
  [40, null, "ok", "agrees"],
  [40, "2027-01-01T00:00:00Z", "ok", "agrees"],
  [20_000, null, "warning", "20 s behind the database's clock"],
  [-400_000, null, "failed", "400 s ahead of the database's clock"],
  [0, "2027-01-15T09:00:00Z", "failed", "3600 s behind the newest event's time"],
])("a database %d ms ahead, with its newest event at %s, is %s", (aheadMs, newest, status, words) => {
  const finding = checkClock(aheadMs, newest ? new Date(newest) : null, now);
  expect(finding).toMatchObject({ status, message: expect.stringContaining(words) });
});

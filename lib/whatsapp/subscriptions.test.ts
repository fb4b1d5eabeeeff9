import { expect, it } from "vitest";
import { checkEventTypePattern, matchesEventType } from "./subscriptions";

it.each([
  [["*"], "meta.novel", true],
  [["call.updated", "message.status"], "message.status", true],
  [["template.*"], "template.status_updated", true],
  [["meta.newfield"], "meta.newField", true],
  [["message.status"], "message.inbound", false],
  [["user.*"], "username.updated", false],
  [[], "message.inbound", false],
])("%j against %s is %s", (patterns, type, expected) => {
  expect(matchesEventType(patterns, type)).toBe(expected);
});

it.each(["*", "message.inbound", "template.*", "meta.*", "meta.brand_new"])("accepts %s", (pattern) => {
  expect(checkEventTypePattern(pattern)).toBeUndefined();
});

it.each([
  ["message.inbond", "message.inbound"],
  ["templates.*", "template.*"],
  ["template", "template.*"],
  ["messages", "message.*"],
  ["account_alerts", "account.alert"],
  ["meta.", "meta.*"],
])("answers %s with %s", (pattern, nearest) => {
  expect(checkEventTypePattern(pattern)).toBe(
    `"${pattern}" is not an event type. Did you mean "${nearest}"?`,
  );
});

it("answers an empty or huge pattern briefly", () => {
  expect(checkEventTypePattern("")).toContain("cannot be empty");
  expect(checkEventTypePattern(`meta.${"x".repeat(1_000_000)}`)!.length).toBeLessThan(200);
});

import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { EVENT_TYPES, META_FIELDS } from "./catalogue";

it("is listed in full in the manual", () => {
  const manual = readFileSync(new URL("../../docs/events.md", import.meta.url), "utf8").replace(/ +/g, " ");
  for (const { name, field } of EVENT_TYPES) {
    expect(manual).toContain(`| \`${name}\` | ${field === null ? "" : `\`${field}\``}`);
  }
});

it("names each of Meta's fields once, and recommends messages", () => {
  expect(new Set(META_FIELDS.map(({ name }) => name)).size).toBe(META_FIELDS.length);
  expect(META_FIELDS).toContainEqual({ name: "messages", recommended: true });
  expect(META_FIELDS).toContainEqual({ name: "history", recommended: false });
});

import { describe, expect, test } from "vitest";
import { findCycles, importsOf, productFiles } from "./imports";

/** The wings of `lib/`. Each may import those after it. */
const WINGS = [
  "api",
  "monitoring",
  "data",
  "inbox",
  "ingest",
  "delivery",
  "log",
  "access",
  "whatsapp",
  "base",
];

const files = productFiles();
const imports = importsOf(files);
const rankOf = (file) => (file.startsWith("lib/") ? WINGS.indexOf(file.split("/")[1]) : -1);

describe("the product's imports", () => {
  test("every file of lib/ is in a wing", () => {
    expect(files.size).toBeGreaterThan(300);
    expect([...files.keys()].filter((file) => file.startsWith("lib/") && rankOf(file) < 0)).toEqual([]);
  });

  test("they point down the wings, and never out of lib/", () => {
    expect(imports.length).toBeGreaterThan(files.size);
    expect(imports.filter(([from, to]) => rankOf(to) < rankOf(from))).toEqual([]);
  });

  test("they form no cycle between files or folders", () => {
    expect(findCycles(imports)).toEqual([]);
  });

  test("they take nothing from the tests or the benchmark", () => {
    expect(imports.filter(([, to]) => /^(e2e|bench)\/|\.test\.ts$/.test(to))).toEqual([]);
  });
});

describe("each table's one owner", () => {
  const inSql = (tables: string) => String.raw`\b(FROM|JOIN|INTO|UPDATE)\s+(${tables})\b`;
  const inPrisma = (models: string) => String.raw`\b(db|transaction)\.(${models})\.`;

  test.each([
    ["lib/delivery/backlog/", [inSql("backlog"), inPrisma("backlogEntry")]],
    ["lib/log/store/", [inSql("bodies|repeats|hidden_events"), inPrisma("event|body|repeat|hiddenEvent")]],
    ["lib/log/", [inSql("events|cursors|left_out_events"), inPrisma("cursor|leftOutEvent")]],
    ["lib/base/counting/", ["INTO stat_deltas"]],
  ])("%s alone has %j", (owner, patterns) => {
    const users = [...files]
      .filter(([, text]) => new RegExp(patterns.join("|")).test(text))
      .map(([file]) => file);
    expect(users.length).toBeGreaterThan(0);
    expect(users.filter((file) => !file.startsWith(owner))).toEqual([]);
  });
});

describe("the search for cycles", () => {
  test.each([
    ["two files", ["a/x a/y", "a/y a/x"]],
    ["three folders, through different files", ["a/1 b/1", "b/2 c/1", "c/2 a/2"]],
    ["two folders, from different depths", ["w/a/deep/1 w/b/1", "w/b/deeper/still/2 w/a/2"]],
    ["a folder and one inside it", ["a/1 a/sql/1", "a/sql/2 a/2"]],
  ])("finds one between %s", (_, lines) => {
    expect(findCycles(lines.map((line) => line.split(" ")))).toHaveLength(1);
  });

  test("finds none where two paths only meet", () => {
    const lines = ["a/1 b/1", "a/1 c/1", "b/1 c/2", "a/sql/1 a/1", "c/2 c/1"];
    expect(findCycles(lines.map((line) => line.split(" ")))).toEqual([]);
  });
});

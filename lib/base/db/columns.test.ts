import fc from "fast-check";
import { expect, test } from "vitest";
import { sharedHarness } from "@/e2e/support/pipeline";
import { Columns } from "./columns";

const harness = sharedHarness();

const row = fc.record({
  text: fc.option(fc.string({ unit: "binary" }).filter((text) => !text.includes("\0"))),
  json: fc.option(fc.string().map((text) => JSON.stringify({ text }))),
  int8: fc.option(fc.maxSafeInteger()),
  boolean: fc.option(fc.boolean()),
  timestamptz: fc.option(fc.date({ min: new Date("1970"), max: new Date("2200"), noInvalidDate: true })),
  uuid: fc.option(fc.uuid()),
  bytea: fc.option(fc.uint8Array().map((bytes) => Buffer.from(bytes))),
});

test("rows of every type come back from PostgreSQL as they were sent", async () => {
  const types = ["text", "json", "int8", "boolean", "timestamptz", "uuid", "bytea"];
  const columns = new Columns<any>(Object.fromEntries(types.map((type) => [type, type])) as any);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(row, fc.integer({ min: 1, max: 3 }))), async (runs) => {
      const rows = runs.flatMap(([repeated, times]) => Array(times).fill(repeated));
      expect(
        await harness.services.hotSql.$queryRaw`
        SELECT text, json::text, int8::float8, boolean, timestamptz, uuid, bytea FROM ${columns.of(rows)} sent`,
      ).toEqual(rows);
    }),
    { seed: 1, numRuns: 50 },
  );
});

import { expect, test } from "vitest";
import { administer } from "@/e2e/support/database";
import { changeBody, manyMessages, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness, type Pipeline } from "@/e2e/support/pipeline";
import { handleApiRequest } from "@/lib/api/handlers/handle-request";
import { csvLine } from "./export-deliveries";

const harness = sharedHarness();

function exportOf({ key }: Pipeline, path: string) {
  const headers = { authorization: `Bearer ${key}` };
  return handleApiRequest(
    harness.services,
    new Request(`https://postern.test/v1/exports/${path}`, { headers }),
  );
}

const linesOf = async (response: Promise<Response>) =>
  (await (await response).text()).split(/\r?\n/).slice(0, -1);

test("events are one to a line, oldest first, filtered, with every digit kept", async () => {
  const [pipeline, other] = [await openPipeline(harness), await openPipeline(harness)];
  const laidOut = JSON.stringify(JSON.parse(textMessage({ text: "two\nlines" })), null, 2);
  await pipeline.post(laidOut.replaceAll("\n", "\r\n"));
  await pipeline.post(templateUpdate({ templateId: 4242 }).replace("4242", "12345678901234567891"));
  await other.post(textMessage());

  const lines = await linesOf(exportOf(pipeline, "events"));
  expect(lines.map((line) => JSON.parse(line))).toEqual(await pipeline.events());
  const templates = await linesOf(exportOf(pipeline, "events?type=template.*&include_raw=false"));
  expect(templates).toEqual([expect.stringContaining("12345678901234567891")]);
  expect(JSON.parse(templates[0])).not.toHaveProperty("raw");
  expect(await linesOf(exportOf(pipeline, "events?to=2000-01-01"))).toEqual([]);
  expect((await exportOf(pipeline, "events?from=soon")).status).toBe(422);
});

test("a large export comes in bounded pieces, and ends where the log did when it began", async () => {
  const pipeline = await openPipeline(harness);
  await pipeline.post(manyMessages(100, { text: "x".repeat(1000) }));
  const response = await exportOf(pipeline, "events");
  expect(response.headers.get("content-disposition")).toMatch(
    /^attachment; filename="postern-events-.*\.jsonl"$/,
  );
  await pipeline.post(textMessage());
  const pieces = [];
  for await (const piece of response.body!) pieces.push(piece);
  expect(pieces.length).toBeGreaterThan(4);
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(2.1 * 1024 * 1024);
  const lines = Buffer.concat(pieces).toString().trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line).seq)).toEqual(
    Array.from({ length: 100 }, (_, index) => index + 1),
  );
});

test("an export that fails half-way does not end as if it were whole", async () => {
  const pipeline = await openPipeline(harness);
  await pipeline.post(manyMessages(100, { text: "x".repeat(1000) }));
  const response = await exportOf(pipeline, "events");
  const { databaseUrl } = harness.services.config;
  await administer("ALTER TABLE bodies RENAME TO away", databaseUrl);
  const outcome = await response.text().catch((error) => error);
  await administer("ALTER TABLE away RENAME TO bodies", databaseUrl);
  expect(outcome).toBeInstanceOf(Error);
});

test("deliveries are CSV, each once across batches, with the list's filters", async () => {
  const [pipeline, other] = [await openPipeline(harness), await openPipeline(harness)];
  const endpoint = await pipeline.addEndpoint();
  await pipeline.post(manyMessages(1100));
  await pipeline.post(changeBody("new_field", { a: 1 }));

  const [header, ...rows] = await linesOf(exportOf(pipeline, "deliveries?status=pending"));
  expect(header).toMatch(/^id,created_at,status,endpoint_id,endpoint_url,event_id,/);
  expect(rows.map((row) => row.split(",")[0])).toEqual((await pipeline.deliveries()).map(({ id }) => id));
  expect(await linesOf(exportOf(pipeline, "deliveries?event_type=meta.*"))).toEqual([
    header,
    expect.stringMatching(`,pending,${endpoint.id},${endpoint.url},evt_\\w+,1101,meta.new_field,0,,,`),
  ]);
  expect(await linesOf(exportOf(other, `deliveries?endpoint_id=${endpoint.id}`))).toEqual([header]);
});

test.each([
  ["=1+1", "'=1+1"],
  ["+1", "'+1"],
  [" -1", "' -1"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ["＝1", "'＝1"],
  ["\tx", `"'\tx"`],
  ["a;=1", `"a;'=1"`],
  ["a\n=1", `"a\n'=1"`],
  ['say "a,b"', '"say ""a,b"""'],
  ["2027-01-15", "2027-01-15"],
  [-1, "-1"],
  [null, ""],
])("the cell %j is written %j", (cell, written) => {
  expect(csvLine([cell])).toBe(`${written}\r\n`);
});

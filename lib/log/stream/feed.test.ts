import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { administer } from "@/e2e/support/database";
import { manyMessages, textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { growthOf } from "@/lib/log/follow/growth";
import { streamEnvelopes } from "./feed";

const harness = sharedHarness();

function open(context, since: number, includeRaw = true) {
  const stop = new AbortController();
  const received = [];
  const done = (async () => {
    for await (const frames of streamEnvelopes(context, { since, includeRaw }, stop.signal))
      received.push(...frames.map((frame) => JSON.parse(frame.toString())));
  })();
  onTestFinished(() => (stop.abort(), done));
  return received;
}

const upTo = (last: number, since = 0) =>
  Array.from({ length: last - since }, (_, index) => since + index + 1);

test("one read of the log feeds every stream that waits, with raw or without", async () => {
  const { context, post } = await openPipeline(harness);
  const streams = Array.from({ length: 100 }, (_, index) => open(context, 0, index % 2 === 0));
  const queries = vi.spyOn(pg.Client.prototype, "query");
  onTestFinished(() => queries.mockRestore());
  await post(textMessage());
  await expect.poll(() => streams.every(({ length }) => length === 1)).toBe(true);

  expect(streams.map(([event]) => "raw" in event)).toEqual(streams.map((_, index) => index % 2 === 0));
  expect(queries.mock.calls.filter(([query]: any) => query.text?.includes('"hasNext"'))).toHaveLength(1);
});

test("streams at any distance from the end each get every event once and in order, while more arrive", async () => {
  const { context, post } = await openPipeline(harness);
  await post(manyMessages(900));
  const starts = [0, 1, 399, 640, 899, 900];
  const streams = starts.map((since) => open(context, since, false));
  for (let round = 0; round < 5; round++)
    await post(manyMessages(20), { through: round % 2 ? harness.addServices() : undefined });
  await expect.poll(() => streams.map((events) => events.at(-1)?.seq)).toEqual(starts.map(() => 1000));
  expect(streams.map((events) => events.map(({ seq }) => seq))).toEqual(
    starts.map((since) => upTo(1000, since)),
  );
});

test("a commit in one process is heard in another, also after the listening connection was cut", async () => {
  const { id, post } = await openPipeline(harness);
  const heard = vi.fn();
  onTestFinished(growthOf(harness.addServices()).listen(id, heard));
  const hears = async (cause: () => Promise<unknown>) => {
    const before = heard.mock.calls.length;
    await cause();
    await expect.poll(() => heard.mock.calls.length).toBeGreaterThan(before);
  };
  await expect.poll(() => heard.mock.calls.length).toBe(1);
  await hears(() => post(textMessage()));
  await hears(() =>
    administer(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'",
      harness.services.config.databaseUrl,
    ),
  );
  await hears(() => post(textMessage()));
});

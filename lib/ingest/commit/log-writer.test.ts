import { expect, onTestFinished, test, vi } from "vitest";
import { administer } from "@/e2e/support/database";
import { textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { after, HOUR } from "@/lib/base/clock";
import { isModesChanged, outdateModes } from "@/lib/ingest/modes/modes";
import { lockLog } from "@/lib/log/events/lock-log";
import { splitBody } from "@/lib/whatsapp/split-body";
import { LogWriter } from "./log-writer";

const harness = sharedHarness();
const inDatabase = (statement) => administer(statement, harness.services.config.databaseUrl);

/** A writer in the middle of a burst: its two commits have made the next one predictable. */
async function busyWriter(before = async (_pipeline) => undefined as any) {
  const pipeline = await openPipeline(harness);
  const endpoint = await before(pipeline);
  const { services } = harness;
  const writer = new LogWriter(services, pipeline.id);
  const burstAt = services.clock.now();
  const { modesVersion } = await services.db.logHead.findUniqueOrThrow({
    where: { workspaceId: pipeline.id },
  });
  const commit = (body = textMessage(), receivedAt = burstAt) => {
    const raw = Buffer.from(body);
    const { facts } = splitBody(raw, receivedAt);
    return writer.commit([{ sourceId: pipeline.source.id, receivedAt, raw, facts, modesVersion }]);
  };
  await commit();
  await commit();
  const [atOnce, stepByStep] = [vi.spyOn(services.hotSql, "run"), vi.spyOn(services.hotSql, "transaction")];
  onTestFinished(() => void vi.restoreAllMocks());
  const tries = () => ({
    atOnce: atOnce.mock.calls.filter(([{ name }]) => name === "insert-events-if-unchanged").length,
    stepByStep: stepByStep.mock.calls.length,
  });
  const seqs = async () => (await pipeline.events()).map(({ seq }) => seq);
  return { ...pipeline, endpoint, commit, tries, seqs };
}

test("in a burst, one statement stores the event and its delivery, and notes the source's sign of life", async () => {
  const { commit, tries, seqs, deliveries, source } = await busyWriter(({ addEndpoint }) => addEndpoint());
  const where = { id: source.id };
  await harness.services.db.source.update({ where, data: { signatureFailuresInARow: 3 } });
  await commit();

  expect(tries()).toEqual({ atOnce: 1, stepByStep: 0 });
  expect(await seqs()).toEqual([1, 2, 3]);
  expect((await deliveries()).map(({ event_seq }) => event_seq)).toEqual([3, 2, 1]);
  expect(await harness.services.db.source.findUnique({ where })).toMatchObject({
    signatureFailuresInARow: 0n,
  });
});

test("a repeat in a burst is counted, not stored", async () => {
  const { commit, tries, events, api } = await busyWriter();
  const body = textMessage();
  await commit(body);
  await commit(body);

  expect(tries()).toEqual({ atOnce: 2, stepByStep: 1 });
  const stored = await events();
  expect(stored).toHaveLength(3);
  expect((await api("GET", `/v1/events/${stored[2].id}`)).body.times_received).toBe(2);
});

test("another process's event in a burst leaves no gap, and ends the foretelling", async () => {
  const { commit, post, tries, seqs } = await busyWriter();
  await post(textMessage(), { through: harness.addServices() });
  await commit();
  await commit();

  expect(tries()).toEqual({ atOnce: 1, stepByStep: 2 });
  expect(await seqs()).toEqual([1, 2, 3, 4, 5]);
});

test("an endpoint added in a burst gets the next event", async () => {
  const { commit, addEndpoint, deliveries } = await busyWriter();
  await addEndpoint();
  await commit();
  expect(await deliveries()).toMatchObject([{ event_seq: 3 }]);
});

test("an endpoint that starts collecting while the statement waits for the log gets its event", async () => {
  const { db } = harness.services;
  const collectFrom = (client, { id }, collectsFromSeq) =>
    client.endpoint.update({ where: { id }, data: { collectsFromSeq } });
  const { id, endpoint, commit, deliveries } = await busyWriter(async ({ addEndpoint }) =>
    collectFrom(db, await addEndpoint(), null),
  );
  const waiting = () =>
    inDatabase(
      "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
    );
  let committing;
  await db.$transaction(async (transaction) => {
    await collectFrom(transaction, endpoint, (await lockLog(transaction, id)) + 1n);
    committing = commit();
    await expect.poll(waiting).toHaveLength(1);
  });
  await committing;
  expect(await deliveries()).toMatchObject([{ event_seq: 3 }]);
});

test("a change of modes in a burst stores nothing", async () => {
  const { id, commit, seqs } = await busyWriter();
  await outdateModes(harness.services.db, id);
  await expect(commit()).rejects.toSatisfy(isModesChanged);
  expect(await seqs()).toEqual([1, 2]);
});

test("a post that arrives after the burst is not sent before the modes are checked", async () => {
  const { commit, tries } = await busyWriter();
  await commit(textMessage(), after(harness.clock.now(), HOUR));
  expect(tries()).toEqual({ atOnce: 0, stepByStep: 1 });
});

test("a statement that fails as it commits is not taken for stored", async () => {
  const { commit, tries, seqs } = await busyWriter();
  await inDatabase(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'refused'; END $$;
    CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON bodies INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse()`);
  await expect(commit()).rejects.toThrow("refused");
  await inDatabase("DROP FUNCTION refuse CASCADE");
  await commit();

  expect(tries()).toEqual({ atOnce: 1, stepByStep: 1 });
  expect(await seqs()).toEqual([1, 2, 3]);
});

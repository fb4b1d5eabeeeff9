import { expect, test } from "vitest";
import { administer } from "@/e2e/support/database";
import { textMessage } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { isModesChanged, outdateModes } from "@/lib/ingest/modes/modes";
import { stubEvents } from "@/lib/log/store/cut";
import { lockHead } from "@/lib/log/store/head";
import { splitBody } from "@/lib/whatsapp/split-body";
import { groupCommit } from "./group-commit";

const harness = sharedHarness();
const inDatabase = (statement) => administer(statement, harness.services.config.databaseUrl);

test("an endpoint that starts collecting while a commit waits for the head gets its event", async () => {
  const { db } = harness.services;
  const { id, addEndpoint, post, deliveries } = await openPipeline(harness);
  const where = { id: (await addEndpoint()).id };
  await db.endpoint.update({ where, data: { collectsFromSeq: null } });
  const waiting = () =>
    inDatabase(
      "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
    );
  let posting;
  await db.$transaction(async (transaction) => {
    const { lastSeq } = await lockHead(transaction, id);
    await transaction.endpoint.update({ where, data: { collectsFromSeq: lastSeq + 1 } });
    posting = post(textMessage());
    await expect.poll(waiting).toHaveLength(1);
  });
  expect(await posting).toBe(200);
  expect(await deliveries()).toMatchObject([{ event_seq: 1 }]);
});

test("a repeat is acknowledged and counted while its event's row is locked", async () => {
  const { id, post, events, api } = await openPipeline(harness);
  const body = textMessage();
  await post(body);
  await harness.services.db.$transaction(async (transaction) => {
    await stubEvents(transaction, id, [1]);
    expect([await post(body), await post(body)]).toEqual([200, 200]);
  });
  const [event, ...others] = await events();
  expect(others).toEqual([]);
  expect((await api("GET", `/v1/events/${event.id}`)).body.times_received).toBe(3);
});

test("a post that was sorted under earlier modes is not stored", async () => {
  const { id, events } = await openPipeline(harness);
  const { services, clock } = harness;
  const raw = Buffer.from(textMessage());
  const post = {
    sourceId: null,
    receivedAt: clock.now(),
    raw,
    facts: splitBody(raw, clock.now()).facts,
    modesVersion: 0,
  };
  await outdateModes(services.db, id);
  await expect(groupCommit(services).commit(id, post)).rejects.toSatisfy(isModesChanged);
  expect(await events()).toEqual([]);
});

test.each([
  ["as it writes", "TRIGGER refuse AFTER INSERT ON events"],
  ["as it commits", "CONSTRAINT TRIGGER refuse AFTER INSERT ON events INITIALLY DEFERRED"],
])("a transaction that fails %s is not taken for stored, and leaves no gap", async (_, trigger) => {
  const { post, events } = await openPipeline(harness);
  await inDatabase(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'refused'; END $$;
    CREATE ${trigger} FOR EACH ROW EXECUTE FUNCTION refuse()`);
  const refused = await post(textMessage());
  await inDatabase("DROP FUNCTION refuse CASCADE");
  expect([refused, await post(textMessage())]).toEqual([503, 200]);
  expect(await events()).toMatchObject([{ seq: 1 }]);
});

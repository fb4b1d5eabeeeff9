import { expect, onTestFinished, test } from "vitest";
import { costOf, explainEverything } from "@/e2e/plans/cost";
import { openInbox } from "@/e2e/support/inbox";
import { statusUpdate, templateUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import { inboxFollower } from "@/lib/inbox/projection/follower";
import { findLags, forgetOldNews } from "./behind";
import { startFollowing, stopFollowing } from "./cursor";
import { followLogs, startFollower } from "./follow-logs";
import { followLog } from "./follower";

const harness = sharedHarness();

/** An opt-in follower that notes the events that it is given, in a workspace of its own. */
async function openNoting(options = {}) {
  const inbox = await openInbox(harness);
  const { db } = harness.services;
  const seen = [];
  const follower = {
    name: `noting-${inbox.id}`,
    isOptIn: true,
    apply: async (_, __, { workspaceId, events }) =>
      void (workspaceId === inbox.id && seen.push(...events.map(({ seq }) => seq))),
    ...options,
  };
  const key = { workspaceId: inbox.id, follower: follower.name };
  onTestFinished(() => stopFollowing(db, key));
  return {
    ...inbox,
    follower,
    seen,
    turnOn: () => db.$transaction((transaction) => startFollowing(transaction, key)),
    turnOff: () => stopFollowing(db, key),
    note: () => followLogs(harness.services, follower),
    hasNews: async () => (await db.logHead.findUnique({ where: { workspaceId: inbox.id } })).hasNews,
  };
}

test("an opt-in follower gets the events that come while it is on, and no others", async () => {
  const { post, turnOn, turnOff, note, seen } = await openNoting();
  await post(templateUpdate());
  expect(await note()).toBe(0);

  expect(await turnOn()).toBe(1);
  await post(templateUpdate());
  expect(await turnOn()).toBe(2);
  await note();
  await turnOff();
  await post(templateUpdate());
  await note();
  await turnOn();
  await post(templateUpdate());
  await note();
  expect(seen).toEqual([2, 4]);
});

test("one that comes after the inbox waits for it, and is given only the types that it wants", async () => {
  const wants = async () => ["template.*", "message.inbound"];
  const { post, turnOn, note, seen, follow, follower } = await openNoting({ after: "inbox", wants });
  await turnOn();
  for (const body of [textMessage(), statusUpdate(), templateUpdate(), statusUpdate()]) await post(body);
  expect(await note()).toBe(0);

  await follow();
  await follow();
  await note();
  expect(seen).toEqual([1, 3]);
  expect(await findLags(harness.services.hotSql, [follower], "all logs")).toEqual([]);
});

test("one that has kept up is handed the inbox's batch, unless someone was erased in between", async () => {
  const given = [];
  const apply = async (_, __, { events }) => void given.push(...events);
  const { id, api, post, turnOn, follower, contacts } = await openNoting({ after: "inbox", apply });
  const { services } = harness;
  await turnOn();
  await post(textMessage());
  await findLags(services.hotSql, [inboxFollower], "all logs");
  const first = (await followLog(services, inboxFollower, id)).handover;
  expect(first.to).toContain(follower.name);
  await followLog(services, follower, id, undefined, first.batch);
  expect(given[0]).toBe(first.batch.events[0]);

  await post(textMessage({ text: "forget-me" }));
  await followLogs(services, inboxFollower, [follower]);
  expect(given.at(-1).data).toContain("forget-me");

  await post(textMessage({ text: "never-seen" }));
  const last = (await followLog(services, inboxFollower, id)).handover;
  expect((await api("DELETE", `/v1/contacts/${(await contacts())[0].id}`)).status).toBe(200);
  expect(await followLog(services, follower, id, undefined, last.batch)).toMatchObject({ passed: 1 });
  expect(given.map(({ data }) => data).join()).not.toContain("never-seen");
});

test("a log keeps its mark until every follower has caught up, and an event or a rebuild sets it again", async () => {
  const { api, post, turnOn, note, follow, hasNews } = await openNoting();
  const stays = () => forgetOldNews(harness.services.hotSql, [inboxFollower]).then(hasNews);
  await post(templateUpdate());
  expect(await stays()).toBe(true);
  await follow();
  expect(await stays()).toBe(false);

  await turnOn();
  await post(templateUpdate());
  await follow();
  expect(await stays()).toBe(true);
  await note();
  expect(await stays()).toBe(false);

  await api("POST", "/v1/inbox/rebuild");
  expect(await stays()).toBe(true);
});

test("a new follower of every log finds those without a mark, and one that hangs delays no other", async () => {
  const { post, follow, follower, seen, hasNews } = await openNoting({ isOptIn: false });
  await post(templateUpdate());
  await follow();
  await forgetOldNews(harness.services.hotSql, [inboxFollower]);
  expect(await hasNews()).toBe(false);

  let release;
  const held = new Promise<undefined>((resolve) => (release = resolve));
  const worker = harness.addServices();
  const running = [{ name: "hanging", apply: () => held }, follower].map((each) =>
    startFollower(worker, each),
  );
  await expect.poll(() => seen).toEqual([1]);
  release();
  await Promise.all(running.map((each) => each.stop()));
  await harness.services.db.cursor.deleteMany({ where: { follower: { not: "inbox" } } });
});

test("looking for work reads no row of a thousand quiet workspaces", async () => {
  const { db, config } = harness.services;
  await db.$executeRaw`
    WITH made AS (INSERT INTO workspaces (id, name, created_at) SELECT gen_random_uuid(), 'Quiet', now() FROM generate_series(1, 1000) RETURNING id),
    heads AS (INSERT INTO log_heads (workspace_id, last_seq, has_news) SELECT id, 5, TRUE FROM made)
    INSERT INTO cursors (workspace_id, follower, seq) SELECT id, 'inbox', 5 FROM made`;
  await followLogs(harness.services, inboxFollower);
  await forgetOldNews(harness.services.hotSql, [inboxFollower]);
  await explainEverything(config.databaseUrl);
  const { hotSql } = harness.addServices();
  const look = async () => {
    await findLags(hotSql, [inboxFollower], "logs with news");
    await forgetOldNews(hotSql, [inboxFollower]);
  };
  // The first passes over the index entries of the marks that were just cleared.
  await look();
  const { rows, buffers, dearest } = await costOf(look);
  expect(rows, dearest).toBe(0);
  expect(buffers).toBeGreaterThan(0);
});

import { expect, test } from "vitest";
import { administer } from "@/e2e/support/database";
import { manyMessages, messageItem, messagesBody, textMessage } from "@/e2e/support/meta-bodies";
import { APP_SECRET, openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { handleHandshake, handleIngestPost } from "@/lib/api/handlers/handle-ingest";
import { HOUR } from "@/lib/base/clock";

const harness = sharedHarness();
const inDatabase = (statement) => administer(statement, harness.services.config.databaseUrl);

test("the handshake echoes the challenge for the right token alone", async () => {
  const { source, api } = await openPipeline(harness);
  const shake = (changes) =>
    handleHandshake(
      harness.services,
      source.id,
      new URLSearchParams({
        "hub.mode": "subscribe",
        "hub.verify_token": source.verify_token,
        "hub.challenge": "<b>42</b>",
        ...changes,
      }),
    );
  expect((await shake({ "hub.verify_token": "wrong" })).status).toBe(403);
  expect((await shake({ "hub.mode": "unsubscribe" })).status).toBe(403);
  expect((await api("GET", `/v1/sources/${source.id}`)).body.last_handshake_at).toBeNull();

  const { status, headers, body } = await shake({});
  expect([status, String(body)]).toEqual([200, "<b>42</b>"]);
  expect(headers["Content-Type"]).toMatch(/^text\/plain/);
  expect((await api("GET", `/v1/sources/${source.id}`)).body.last_handshake_at).not.toBeNull();

  const setToken = async (verify_token) =>
    (await api("PATCH", `/v1/sources/${source.id}`, { verify_token })).body;
  expect((await setToken(source.verify_token)).last_handshake_at).not.toBeNull();
  expect((await setToken("another")).last_handshake_at).toBeNull();
});

test("a missing or wrong signature is refused and counted, and nothing is stored", async () => {
  const { source, post, events, api } = await openPipeline(harness);
  const unsigned = { contentLength: undefined, chunks: [Buffer.from(textMessage())] };
  expect((await handleIngestPost(harness.services, source.id, undefined, unsigned)).status).toBe(401);
  expect((await handleIngestPost(harness.services, source.id, "sha256=é", unsigned)).status).toBe(401);
  expect(await post(textMessage(), { secret: "another" })).toBe(401);
  expect(await events()).toEqual([]);

  await post(textMessage());
  expect((await api("GET", `/v1/sources/${source.id}`)).body).toMatchObject({
    signature_failures: 3,
    signature_failures_in_a_row: 0,
    last_event_at: expect.any(String),
  });
});

test("a new app secret ends a run of bad signatures, and the same one does not", async () => {
  const { source, post, api } = await openPipeline(harness);
  await post(textMessage(), { secret: "the real one" });
  const setSecret = async (app_secret) =>
    (await api("PATCH", `/v1/sources/${source.id}`, { app_secret })).body;
  expect(await setSecret(APP_SECRET)).toMatchObject({ signature_failures_in_a_row: 1 });
  expect(await setSecret("the real one")).toMatchObject({
    signature_failures_in_a_row: 0,
    signature_failures: 1,
  });
});

test("a POST is stored while slow API calls hold every connection of their pool", async () => {
  const { post, events } = await openPipeline(harness);
  const through = harness.addServices();
  let held = 0;
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const slowCalls = Array.from({ length: 8 }, () => through.db.$transaction(() => (held++, released)));
  await expect.poll(() => held).toBe(8);

  const status = await post(textMessage(), { through });
  release();
  await Promise.all(slowCalls);
  expect(status).toBe(200);
  expect(await events()).toHaveLength(1);
});

test("a deleted source is unknown, and its events stay", async () => {
  const { source, post, events, api } = await openPipeline(harness);
  await post(textMessage());
  await api("DELETE", `/v1/sources/${source.id}`);
  expect(await post(textMessage())).toBe(404);
  expect(await events()).toHaveLength(1);
});

test("a changed app secret works at once in another process, and the old one for 24 hours", async () => {
  const { source, post, api } = await openPipeline(harness);
  const through = harness.addServices();
  expect(await post(textMessage(), { through })).toBe(200);
  const changed = await api("PATCH", `/v1/sources/${source.id}`, { app_secret: " changed\n" });
  expect(changed.text).not.toContain("changed");
  harness.clock.advance(50);
  expect(await post(textMessage(), { through, secret: "changed" })).toBe(200);

  harness.clock.advance(23 * HOUR);
  expect(await post(textMessage(), { through })).toBe(200);
  harness.clock.advance(HOUR);
  expect(await post(textMessage(), { through })).toBe(401);
});

test("the same fact at the same moment in two processes is one event that counts its copies", async () => {
  const { post, events, api } = await openPipeline(harness);
  const processes = [harness.services, harness.addServices()];
  const body = textMessage();
  const statuses = await Promise.all(
    Array.from({ length: 20 }, (_, index) => post(body, { through: processes[index % 2] })),
  );
  await post(textMessage());

  expect(statuses).toEqual(Array(20).fill(200));
  const stored = await events();
  expect(stored.map(({ seq }) => seq)).toEqual([1, 2]);
  expect((await api("GET", `/v1/events/${stored[0].id}`)).body.times_received).toBe(20);
});

test("the same fact in two workspaces is an event in each", async () => {
  const body = textMessage();
  for (const { post, events } of [await openPipeline(harness), await openPipeline(harness)]) {
    await post(body);
    expect(await events()).toMatchObject([{ seq: 1 }]);
  }
});

test.each([["not json"], ['{"hello":1}'], [""], [Buffer.from([0xff, 0, 0xfe])]])(
  "the signed body %j is kept once as meta.unparsed",
  async (body) => {
    const { post, events } = await openPipeline(harness);
    expect([await post(body), await post(body)]).toEqual([200, 200]);
    expect(await events()).toMatchObject([
      { type: "meta.unparsed", raw: null, data: { body_base64: Buffer.from(body).toString("base64") } },
    ]);
  },
);

test("a body over 4 MiB or nested over 100 deep is refused", async () => {
  const { post, events } = await openPipeline(harness);
  expect(await post(" ".repeat(4 * 1024 * 1024 + 1))).toBe(413);
  expect(await post("[".repeat(101) + "]".repeat(101))).toBe(400);
  expect(await events()).toEqual([]);
});

test("ids with quotes, backslashes and broken characters cost no sibling", async () => {
  const { post, events, api } = await openPipeline(harness);
  const ids = ['wamid."\\', "wamid.\0", "wamid.\ud83c", "w".repeat(50_000), "wamid.plain"];
  expect(await post(messagesBody({ messages: ids.map((id) => messageItem({ id })) }))).toBe(200);
  expect((await events()).map(({ data }) => data.message.id)).toEqual(ids);
  const found = await api("GET", `/v1/events?wamid=${encodeURIComponent(ids[0])}`);
  expect(found.body.data).toMatchObject([{ seq: 1, wamid: ids[0] }]);
});

test("a POST's body is stored once, however many events it holds", async () => {
  const { post, id } = await openPipeline(harness);
  await post(manyMessages(50));
  expect(await harness.services.db.body.count({ where: { workspaceId: id } })).toBe(1);
});

test("when the database refuses one POST of a group, the others commit with no gap", async () => {
  const { post, events } = await openPipeline(harness);
  await inDatabase("ALTER TABLE events ADD CONSTRAINT refuse CHECK (wamid <> 'wamid.refused') NOT VALID");
  const ids = ["wamid.1", "wamid.2", "wamid.refused", "wamid.3", "wamid.4"];
  const statuses = await Promise.all(ids.map((id) => post(textMessage({ id }))));
  await inDatabase("ALTER TABLE events DROP CONSTRAINT refuse");

  expect(statuses).toEqual([200, 200, 503, 200, 200]);
  expect((await events()).map(({ seq }) => seq)).toEqual([1, 2, 3, 4]);
});

test("a commit that fails at its very end is not acknowledged", async () => {
  const { post, events } = await openPipeline(harness);
  await inDatabase(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'refused'; END $$;
    CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON events INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse()`);
  const body = textMessage();
  expect(await post(body)).toBe(503);
  await inDatabase("DROP FUNCTION refuse CASCADE");
  expect(await events()).toEqual([]);

  expect(await post(body)).toBe(200);
  expect(await events()).toMatchObject([{ seq: 1 }]);
});

test("a sample goes through the log, marked as a test, to one endpoint alone", async () => {
  const { source, api, addEndpoint, deliveries } = await openPipeline(harness);
  const [chosen, other] = [await addEndpoint({ event_types: ["template.*"] }), await addEndpoint()];
  const sample = { event_type: "message.inbound", endpoint_id: chosen.id };
  const { event_id } = (await api("POST", `/v1/sources/${source.id}/samples`, sample)).body;

  expect(await deliveries()).toMatchObject([{ endpoint_id: chosen.id, event_id }]);
  expect((await api("GET", `/v1/events/${event_id}`)).body).toMatchObject({
    test: true,
    raw: { object: "whatsapp_business_account" },
    skipped_endpoints: [{ endpoint_id: other.id, reason: "sample_for_another" }],
  });
});

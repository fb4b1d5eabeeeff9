import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { contactItem, messageItem, messagesBody, textMessage } from "@/e2e/support/meta-bodies";
import { parseMail } from "@/e2e/support/smtp";
import { ask, readStoredMetrics, readStream, type Answer, type Answers } from "./data/answers";
import type { Arrival } from "./data/byte-receiver";
import { differences } from "./data/differences";
import type { Caller } from "./data/installation";
import { openRelease, STORES, type OpenRelease } from "./data/open-release";
import type { Recording } from "./data/recording";
import { DAY, MINUTE } from "./data/shifted-clock";
import { isSignedWith } from "./data/signatures";
import { untilInboxIsCurrent } from "./data/until";
import { recordedVersions, releaseOf } from "./releases";

const cases = recordedVersions().flatMap((version) => STORES.map((store) => ({ version, store })));
const fromBase64 = (text: string) => Buffer.from(text, "base64");

// Each test goes on from what the one before it left. Those that only read come first.
describe.each(cases)("the $store of $version", ({ version, store }) => {
  const release = releaseOf(version);
  const recording = release.json<Recording>("recording");
  const answers = release.json<Answers>("answers");
  const { source, meta, keys } = recording;
  const recorded = (pattern: RegExp) => answers.api.filter(({ path }) => pattern.test(path));
  const recordedDeliveries = recorded(/^\/v1\/webhook-deliveries\/\w+$/).map(({ body }) => body);

  let postern: OpenRelease;
  let owner: Caller;
  beforeAll(async () => {
    postern = await openRelease(release, store);
    owner = postern.ownerOf(recording.workspaceIds[0]!);
  });
  afterAll(() => postern?.remove());

  async function differencesFrom(wanted: Answer[]) {
    expect(wanted).not.toEqual([]);
    const found: string[] = [];
    const waiting = [...wanted];
    const askers = Array.from({ length: 4 }, async () => {
      for (let was = waiting.shift(); was; was = waiting.shift())
        found.push(...differences(was, await ask(postern.ownerOf(was.workspaceId), was), `${was.path} `));
    });
    await Promise.all(askers);
    return found;
  }

  const lastSeq = async () => (await owner.get("/v1/inbox")).last_seq;
  const seconds = () => Math.floor(postern.now() / 1000);
  const statsSince = (time: number, caller = owner) =>
    caller.get(`/v1/stats?from=${new Date(time).toISOString()}`);

  function expectSigned(arrival: Arrival) {
    const { format, secrets, headers } = recording.endpoints.find(({ path }) => path === arrival.path)!;
    for (const secret of secrets) expect(isSignedWith(arrival, format, secret), arrival.path).toBe(true);
    expect(arrival.headers).toMatchObject(headers);
  }

  test("the API gives the same answers, statistics and inbox, and the same bytes", async () => {
    expect(await differencesFrom(answers.api)).toEqual([]);
  }, 180_000);

  test("the stream sends the same bytes", async () => {
    for (const { workspaceId, since, frames } of answers.streams)
      expect(await readStream(postern, postern.ownerOf(workspaceId), since)).toEqual(frames);
  });

  test("the metrics count the same", async () => {
    const present = await readStoredMetrics(postern);
    // A new label splits a series into several.
    const summed = answers.metrics.map(({ name, labels }) => {
      const parts = present.filter(
        (each) => each.name === name && differences(labels, each.labels).length === 0,
      );
      return { name, labels, value: parts.reduce((sum, { value }) => sum + value, 0) };
    });
    expect(summed).toEqual(answers.metrics);
  });

  test("a rebuild derives the same inbox from the log", async () => {
    await owner.call("POST", "/v1/inbox/rebuild");
    await untilInboxIsCurrent(owner);
    expect(await differencesFrom(recorded(/^\/v1\/(contacts|conversations|messages)\?/))).toEqual([]);
  });

  test("the messages that it stored are in the usage figures, each once", async () => {
    const report = () => owner.get("/v1/reports/messages");
    await expect.poll(report).toMatchObject({ is_counting_history: false });
    const messages = await owner.list("/v1/messages");
    const reaching = (...wanted: string[]) =>
      messages.filter(({ statuses }) => statuses.some(({ status }: any) => wanted.includes(status))).length;
    expect(reaching("delivered")).toBeGreaterThan(0);
    expect((await report()).total).toMatchObject({
      sent: reaching("sent", "delivered", "read", "played"),
      delivered: reaching("delivered", "read", "played"),
      read: reaching("read", "played"),
      failed: reaching("failed"),
    });
  });

  test("keys, passwords and invitations open what they did", async () => {
    const statusesFor = async (key: string) => {
      const { send } = postern.callerWith({ authorization: `Bearer ${key}` });
      return [(await send("GET", "/v1/workspace")).status, (await send("GET", "/v1/api-keys")).status];
    };
    expect(await statusesFor(keys.write)).toEqual([200, 200]);
    expect(await statusesFor(keys.read)).toEqual([200, 403]);
    expect(await statusesFor(keys.revoked)).toEqual([401, 401]);
    for (const { email, password, role } of recording.people) {
      const cookie = await postern.signIn({ email, password });
      expect(await postern.callerWith({ cookie }).get("/v1/me")).toMatchObject({ user: { email }, role });
    }
    const { email, token } = recording.invitation;
    expect(await postern.callerWith({}).call("POST", "/v1/invitations/preview", { token })).toMatchObject({
      email,
    });
  });

  test("mail that was waiting goes out, and its link works", async () => {
    const folder = join(postern.dataDir, "mail");
    async function findLink() {
      const files = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".eml")) : [];
      const mails = await Promise.all(files.map((name) => parseMail(readFileSync(join(folder, name)))));
      return mails.find(({ to }) => to.includes(recording.resetMailTo))?.links[0];
    }
    await expect.poll(findLink).toBeDefined();
    const token = new URL((await findLink())!).searchParams.get("token");
    const reset = { token, password: "a new made-up password" };
    expect(await postern.callerWith({}).send("POST", "/v1/password-resets/complete", reset)).toMatchObject({
      status: 200,
    });
  });

  test("a repeated request gets its first answer", async () => {
    const { key, path, body, answer } = recording.idempotent;
    const api = postern.callerWith({ authorization: `Bearer ${keys.write}` });
    expect(await api.call("POST", path, body, { "idempotency-key": key })).toEqual(answer);
  });

  test("Meta's handshake, the access token and the direct number's relay work", async () => {
    const query = { "hub.mode": "subscribe", "hub.verify_token": source.verifyToken, "hub.challenge": "42" };
    expect(String((await postern.request(`/ingest/${source.id}?${new URLSearchParams(query)}`)).bytes)).toBe(
      "42",
    );
    expect((await owner.send("GET", `/v1/templates?phone_number_id=${meta.inboxNumberId}`)).status).toBe(200);

    const before = await lastSeq();
    const post = textMessage({ phoneNumberId: meta.directNumberId });
    expect(await postern.ingest(source, post)).toBe(200);
    const relayed = postern.receiver.arrivals.find(({ path }) => path === "/direct")!;
    expect(relayed.bytes.toString()).toBe(post);
    expect(isSignedWith(relayed, "meta", source.secret)).toBe(true);
    expect(await lastSeq()).toBe(before);
  });

  test("Meta's repeats verify under both app secrets, and are dropped", async () => {
    // While a number is direct, a body that cannot be parsed is refused before it is known for a repeat.
    const [direct] = await owner.list("/v1/connections?mode=direct");
    await owner.call("PATCH", `/v1/connections/${direct.id}`, { mode: "inbox" });
    const before = await lastSeq();
    const duplicates = async () => (await statsSince(recording.opensAt - DAY)).duplicates;
    const duplicatesBefore = await duplicates();
    const posts = recording.storedPosts.map(fromBase64);
    for (const post of posts) expect(await postern.ingest(source, post)).toBe(200);
    expect(await postern.ingest({ ...source, secret: source.formerSecret }, posts[0]!)).toBe(200);
    expect(await postern.ingest({ ...source, secret: "another" }, posts[0]!)).toBe(401);
    expect(await lastSeq()).toBe(before);
    await expect.poll(duplicates).toBeGreaterThan(duplicatesBefore + posts.length);
  });

  test("an erased person stays erased when Meta repeats them, alone or beside something new", async () => {
    const before = await lastSeq();
    const posts = recording.erased.posts.map(fromBase64);
    for (const post of posts) expect(await postern.ingest(source, post)).toBe(200);
    expect(await lastSeq()).toBe(before);

    const { contacts, messages } = JSON.parse(posts[0]!.toString()).entry[0].changes[0].value;
    const known = { from: recording.contact.waId, name: recording.contact.name, timestamp: seconds() };
    const mixed = {
      contacts: [...contacts, contactItem(known)],
      messages: [...messages, messageItem(known)],
    };
    expect(await postern.ingest(source, messagesBody(mixed))).toBe(200);
    await untilInboxIsCurrent(owner);
    expect(await lastSeq()).toBe(before + 1);
    for (const path of ["/v1/exports/events", "/v1/contacts?limit=200", "/v1/messages?limit=200"]) {
      const text = (await owner.send("GET", path)).bytes.toString();
      for (const trace of recording.erased.traces) expect(text).not.toContain(trace);
    }
  });

  test("the backlog is delivered with the same bytes and secrets, and counted", async () => {
    // Past each retry and probe, but short of the hourly check of routes, which would raise events at any moment.
    await postern.setClock(recording.opensAt + 30 * MINUTE);
    for (const workspaceId of recording.workspaceIds) {
      const caller = postern.ownerOf(workspaceId);
      for (const { id } of await caller.list("/v1/webhooks?status=disabled"))
        await caller.call("PATCH", `/v1/webhooks/${id}`, { status: "active" });
    }
    for (const workspaceId of recording.workspaceIds) {
      const caller = postern.ownerOf(workspaceId);
      await expect.poll(() => caller.list("/v1/webhook-deliveries?status=pending,failed")).toEqual([]);
      await expect
        .poll(() => statsSince(recording.opensAt - 365 * DAY, caller))
        .toMatchObject({ waiting: 0, replays: { waiting: 0 } });
    }

    const arrivalOf = ({ id }: { id: string }) =>
      postern.receiver.arrivals.find(({ headers }) => headers["x-whabuzz-delivery-id"] === id);
    const unfinished = recordedDeliveries.filter(({ finished_at: finishedAt }) => finishedAt === null);
    expect(recordedDeliveries.filter(arrivalOf)).toEqual(unfinished);
    for (const delivery of unfinished) {
      const arrival = arrivalOf(delivery)!;
      const [{ heldAs, body }] = recorded(new RegExp(`${delivery.id}/body`)) as [Answer];
      const sent =
        heldAs === "json" ? JSON.parse(arrival.bytes.toString()) : arrival.bytes.toString("latin1");
      expect(differences(body, sent, delivery.id)).toEqual([]);
      expect(arrival.headers["x-whabuzz-attempt"]).toBe(String(delivery.attempt_count + 1));
      expectSigned(arrival);
    }
  });

  test("dead deliveries are recovered by a replay", async () => {
    const dead = async () =>
      (await owner.get("/v1/status")).endpoints.filter((endpoint: any) => endpoint.dead > 0);
    const [{ endpoint_id: id }] = await dead();
    await owner.call("POST", `/v1/webhooks/${id}/replay`, { status: ["dead"] });
    await expect.poll(dead).toEqual([]);
    await expect
      .poll(() => statsSince(recording.opensAt - DAY))
      .toSatisfy((stats: any) => stats.dead > 0 && stats.recovered === stats.dead);
  });

  test("a new event takes the next seq, joins its old conversation, is delivered and is counted", async () => {
    const { waId: from, name } = recording.contact;
    const before = await lastSeq();
    const { received, succeeded } = await statsSince(recording.opensAt - DAY);
    const post = textMessage({ id: "wamid.AFTERUPGRADE", from, name, timestamp: seconds() });
    expect(await postern.ingest(source, post)).toBe(200);
    await untilInboxIsCurrent(owner);

    const events = await owner.list(`/v1/events?since=${before}`);
    expect(events).toMatchObject([{ seq: before + 1, wamid: "wamid.AFTERUPGRADE" }]);
    const [event] = events;
    const [message] = await owner.list("/v1/messages?wamid=wamid.AFTERUPGRADE");
    expect(recorded(new RegExp(`/conversations/${message.conversation_id}`))).toMatchObject([
      { body: { contact: { name } } },
    ]);

    const { deliveries } = await owner.get(`/v1/events/${event.id}`);
    await expect
      .poll(() => statsSince(recording.opensAt - DAY))
      .toMatchObject({ received: received + 1, succeeded: succeeded + deliveries.length });
    const arrivals = postern.receiver.arrivals.filter(
      ({ headers }) => headers["x-whabuzz-event-id"] === event.id,
    );
    expect(arrivals.map(({ path }) => path)).toEqual(
      expect.arrayContaining(["/whabuzz", "/cosend", "/meta"]),
    );
    arrivals.forEach(expectSigned);
  });
});

import { expect, test } from "vitest";
import { tablesHolding } from "@/e2e/support/find-in-tables";
import { openInbox } from "@/e2e/support/inbox";
import { messageItem, messagesBody, textMessage } from "@/e2e/support/meta-bodies";
import { finishTasks, sharedHarness } from "@/e2e/support/pipeline";
import { Dispatcher } from "@/lib/delivery/sending/dispatcher";
import { deleteUnusedBodies, hideEvents } from "@/lib/log/store/cut";
import { streamEnvelopes } from "@/lib/log/stream/feed";

const harness = sharedHarness();

const GONE = { from: "447700900123", text: "words-to-be-forgotten" };
const STAYS = { from: "447700900456", text: "words-that-stay" };
const EVENTS = 1200;

test("a person with too many events for one call is gone from every read and send before the task has run", async () => {
  const inbox = await openInbox(harness);
  const { services } = harness;
  const { receiver, path } = await inbox.addEndpoint({ event_types: ["message.*"] });
  receiver.onEvent = ({ text }) => ({ status: 200, body: text });
  const repeated = messageItem(GONE);
  await inbox.receive(
    messagesBody({ messages: Array.from({ length: EVENTS - 2 }, () => messageItem(GONE)) }),
    textMessage(GONE),
    messagesBody({ messages: [repeated, messageItem(STAYS)] }),
  );
  const { body: echoed } = await inbox.api(
    "POST",
    `/v1/webhook-deliveries/${(await inbox.deliveries())[2].id}/replay`,
  );
  expect(echoed.attempts[0].body_excerpt).toContain(GONE.from);

  const [{ id }] = await inbox.contacts(`q=${GONE.from}`);
  const { body: erasure } = await inbox.api("DELETE", `/v1/contacts/${id}`);
  // Their contact and conversation were created, and the contact got its name.
  expect(erasure).toMatchObject({ events_erased: EVENTS + 3, deliveries_cancelled: EVENTS - 1 });
  const task = async () => (await inbox.api("GET", `/v1/tasks/${erasure.task_id}`)).body;
  expect(await task()).toMatchObject({ status: "running", total: EVENTS + 3 });
  expect(await tablesHolding(services, GONE.text)).toContain("events");

  expect(await inbox.post(messagesBody({ messages: [repeated, messageItem(STAYS)] }))).toBe(200);
  await inbox.api("POST", "/v1/inbox/rebuild");
  await inbox.follow();
  const stream = streamEnvelopes(
    inbox.context,
    { since: EVENTS - 5, includeRaw: true },
    new AbortController().signal,
  );
  const reads = [String((await stream.next()).value)];
  await stream.return(undefined);
  for (const read of [
    "/v1/events",
    "/v1/exports/events",
    `/v1/events/${echoed.event_id}`,
    `/v1/webhook-deliveries/${echoed.id}`,
    "/v1/contacts",
    "/v1/conversations?include_last_message=true",
    "/v1/messages",
  ]) {
    const { status, text } = await inbox.api("GET", read);
    expect(status, read).toBe(200);
    reads.push(text);
  }
  expect(reads.filter((text) => text.includes(GONE.text) || text.includes(GONE.from))).toEqual([]);
  for (const search of [`wa_id=${GONE.from}`, `q=${GONE.from}`, `wamid=${repeated.id}`])
    expect((await inbox.api("GET", `/v1/events?${search}`)).body.data).toEqual([]);
  expect((await inbox.api("GET", `/v1/webhook-deliveries/${echoed.id}/body`)).status).toBe(404);
  expect((await inbox.api("POST", `/v1/webhook-deliveries/${echoed.id}/replay`)).status).toBe(404);
  expect((await inbox.api("POST", `${path}/replay`, { dry_run: true })).body).toMatchObject({
    queued: 2,
    skipped_expired: EVENTS,
  });

  // A worker's sending without its tasks.
  const dispatcher = new Dispatcher(services);
  const before = receiver.arrivals.length;
  await expect
    .poll(async () => {
      await dispatcher.drain(echoed.endpoint_id);
      return (await inbox.api("GET", path)).body.backlog.size;
    })
    .toBe(0);
  await dispatcher.stop();
  expect(receiver.arrivals.slice(before).map(({ text }) => text.includes(GONE.from))).toEqual([false, false]);
  expect(
    await services.db.delivery.count({ where: { workspaceId: inbox.id, cancelReason: "contact_erased" } }),
  ).toBe(EVENTS - 1);

  await finishTasks(harness.addServices());
  expect(await task()).toMatchObject({ status: "completed", done: EVENTS + 3 });
  for (const marker of Object.values(GONE)) expect(await tablesHolding(services, marker)).toEqual([]);
  expect(await inbox.messages()).toMatchObject([{ text: STAYS.text }, { text: STAYS.text }]);
});

test("a POST that two erased people shared goes, even when their tasks run at the same time", async () => {
  const { id, receive } = await openInbox(harness);
  const { db } = harness.services;
  await receive(messagesBody({ messages: [messageItem(GONE), messageItem(STAYS)] }));
  await hideEvents(db, id, [1], "tsk_1");
  await hideEvents(db, id, [2], "tsk_2");
  await deleteUnusedBodies(db, id, [1]);
  expect(await db.body.count({ where: { workspaceId: id } })).toBe(0);
});

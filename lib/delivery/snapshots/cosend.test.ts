import Stripe from "stripe";
import { expect, it } from "vitest";
import { editOf, messageOf, openInbox } from "@/e2e/support/inbox";
import { changeBody, statusUpdate, textMessage } from "@/e2e/support/meta-bodies";
import { sharedHarness } from "@/e2e/support/pipeline";
import type { Arrival, Receiver } from "@/e2e/support/receiver";
import { EVENT_TYPES } from "@/lib/whatsapp/catalogue";
import { holdSnapshots } from "./load-snapshots";

const harness = sharedHarness({ queue: "PostgreSQL" });
const T = 1_800_000_000;

const verified = ({ text, headers }: Arrival, secret: string): any =>
  Stripe.webhooks.constructEvent(text, headers["cosend-signature"]!, secret);

/** In the order of the log. */
async function arrivalsAt(receiver: Receiver, count: number) {
  await expect.poll(() => receiver.arrivals.length).toBe(count);
  return receiver.arrivals.toSorted((a, b) => (a.json.id < b.json.id ? -1 : 1));
}

it("sends the message, contact and conversation as the API shows them, signed as Stripe signs", async () => {
  const inbox = await openInbox(harness);
  const receiver = await inbox.addReceiver();
  receiver.onPing = 204;
  const { secret } = await inbox.addEndpoint({ format: "cosend", url: receiver.url });
  await inbox.post(textMessage());
  await inbox.follow();
  await inbox.follow();

  const [message, contact, conversation] = (await arrivalsAt(receiver, 3)).map((each) =>
    verified(each, secret),
  );
  const [event] = await inbox.events();
  expect(message).toEqual({
    id: event.id,
    object: "event",
    type: "message.received",
    api_version: "v1",
    created_at: event.created_at,
    organization_id: inbox.id,
    connection_id: (await inbox.api("GET", "/v1/connections")).body.data[0].id,
    data: { object: (await inbox.messages())[0] },
  });
  expect([contact.type, contact.data.object]).toEqual(["contact.created", (await inbox.contacts())[0]]);
  expect(conversation.data.object).toEqual((await inbox.conversations())[0]);
  expect(() => verified(receiver.arrivals[0], "whsec_another")).toThrow();
});

it("waits for the inbox without using an attempt, and shows each status as of its event", async () => {
  const inbox = await openInbox(harness);
  const { receiver } = await inbox.addEndpoint({ format: "cosend", event_types: ["message.*"] });
  const plain = await inbox.addEndpoint({ event_types: ["message.*"] });
  for (const [status, timestamp] of [
    ["sent", T],
    ["read", T + 2],
    ["delivered", T + 1],
  ] as const)
    await inbox.post(statusUpdate({ id: "wamid.S", status, timestamp }));
  await arrivalsAt(plain.receiver, 3);
  expect(receiver.arrivals).toEqual([]);

  await inbox.follow();
  const arrivals = await arrivalsAt(receiver, 3);
  const [sent, read, delivered] = arrivals.map(({ json }) => json);
  expect(arrivals.map(({ headers }) => headers["x-whabuzz-attempt"])).toEqual(["1", "1", "1"]);
  expect([sent, read, delivered].map(({ data }) => data.object.status)).toEqual(["sent", "read", "read"]);
  expect(sent).not.toHaveProperty("previous_attributes");
  expect(read.previous_attributes).toMatchObject({ status: "sent", read_at: null });
  expect(Object.keys(delivered.previous_attributes).sort()).toEqual([
    "delivered_at",
    "event_ids",
    "statuses",
  ]);
});

it("gives a delivery back untried while snapshots are held", async () => {
  const inbox = await openInbox(harness);
  const { db } = harness.services;
  const { id, receiver } = await inbox.addEndpoint({ format: "cosend", event_types: ["message.*"] });
  await db.$transaction(async (transaction) => {
    await holdSnapshots(transaction, inbox.id);
    await inbox.post(textMessage());
    const dueAt = async () =>
      (await db.backlogEntry.findFirst({ where: { endpointId: id, leaseId: null } }))?.dueAt.getTime();
    const first = await dueAt();
    await inbox.follow();
    await expect.poll(dueAt).toBeGreaterThan(first!);
    expect(receiver.arrivals).toEqual([]);
  });
  expect(await inbox.deliveryThat({ status: "succeeded" })).toMatchObject({ attempt_count: 1 });
});

it("sends the same bytes on a replay and shows them in the inspector, whatever has changed since", async () => {
  const inbox = await openInbox(harness);
  const { receiver, path, secret } = await inbox.addEndpoint({
    format: "cosend",
    event_types: ["message.*"],
  });
  await inbox.receive(textMessage());
  const { id } = await inbox.deliveryThat({ status: "succeeded" });
  await harness.services.db.connection.deleteMany({ where: { workspaceId: inbox.id } });
  const rotated = (await inbox.api("POST", `${path}/rotate-secret`, {})).body.secret;

  expect((await inbox.api("POST", `/v1/webhook-deliveries/${id}/replay`)).body.status).toBe("succeeded");
  const [first, again] = receiver.arrivals;
  expect(again.text).toBe(first.text);
  expect(verified(again, secret)).toEqual(verified(again, rotated));
  expect((await inbox.api("GET", `/v1/webhook-deliveries/${id}/body?attempt=1`)).text).toBe(first.text);
});

it("takes no snapshot until an endpoint needs one, even for events older than the endpoint", async () => {
  const inbox = await openInbox(harness);
  await inbox.receive(
    textMessage({ id: "wamid.A", text: "First" }),
    messageOf(editOf("wamid.A", "Second"), { timestamp: T + 1 }),
  );
  await inbox.receive(
    changeBody("message_template_status_update", { message_template_id: 1 }).replace(
      ":1}",
      ":12345678901234567890}",
    ),
  );
  expect(await harness.services.db.snapshot.count({ where: { workspaceId: inbox.id } })).toBe(0);

  const { receiver, path } = await inbox.addEndpoint({
    format: "cosend",
    event_types: ["message.*", "template.*"],
  });
  await inbox.api("POST", `${path}/replay`, { from_seq: 1, status: "missing" });
  const [original, edit, template] = await arrivalsAt(receiver, 3);
  expect(original.json.data.object).toMatchObject({ text: "First", edited_at: null });
  expect(edit.json).toMatchObject({
    data: { object: { text: "Second" } },
    previous_attributes: { text: "First" },
  });
  expect(template.text).toContain('"data":{"object":{"message_template_id":12345678901234567890}}');
});

it("makes a test send of every type", async () => {
  const inbox = await openInbox(harness);
  const { receiver, path, secret } = await inbox.addEndpoint({ format: "cosend" });
  for (const { name } of EVENT_TYPES) await inbox.api("POST", `${path}/test`, { event_type: name });
  const events = new Map(receiver.arrivals.map((each) => [each.json.type, verified(each, secret)]));
  expect(events.size).toBe(EVENT_TYPES.length);
  expect(events.get("message.received")).toMatchObject({ test: true, data: { object: { type: "text" } } });
  expect(events.get("conversation.updated").previous_attributes).toEqual({ status: "open" });
});

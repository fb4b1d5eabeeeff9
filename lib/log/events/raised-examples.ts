import { after, DAY, HOUR } from "@/lib/base/clock";
import type { Fact, Identifiers } from "@/lib/whatsapp/fact";
import { SAMPLE_WABA_ID } from "@/lib/whatsapp/sample-values";
import { raisedFact } from "./raised-fact";

// Everything here is made up, and agrees with the samples of Meta's bodies.
const NUMBER = { phoneNumberId: "100000000000002", wabaId: SAMPLE_WABA_ID };
const PERSON = { ...NUMBER, waId: "12025550142", userId: "US.10000000000000000042" };
const WAMID = "wamid.SAMPLEOUTBOUND";
const ULID = "01KBCM3V7QSAMP1E0000000000";

function examples(now: Date): Record<string, [data: object, identifiers: Partial<Identifiers>]> {
  const contact = {
    id: `con_${ULID}`,
    wa_id: PERSON.waId,
    user_id: PERSON.userId,
    name: "Sample Customer",
    username: null,
    address_book_name: null,
    merged_ids: [],
    created_at: now,
  };
  const conversation = (status: string, lastMessageAt: Date): object => ({
    id: `cnv_${ULID}`,
    status,
    phone_number_id: NUMBER.phoneNumberId,
    waba_id: NUMBER.wabaId,
    contact_id: contact.id,
    contact,
    group_id: null,
    group_subject: null,
    last_message_at: lastMessageAt,
    window_expires_at: after(lastMessageAt, DAY),
    merged_ids: [],
    created_at: lastMessageAt,
  });
  const request = {
    messaging_product: "whatsapp",
    to: PERSON.waId,
    type: "text",
    text: { body: "It left this morning." },
  };
  const response = {
    messaging_product: "whatsapp",
    contacts: [{ input: PERSON.waId, wa_id: PERSON.waId }],
    messages: [{ id: WAMID }],
  };
  const ingestUrl = `https://postern.example.com/ingest/src_${ULID}`;
  const connection = {
    id: `conn_${ULID}`,
    source_id: `src_${ULID}`,
    waba_id: NUMBER.wabaId,
    phone_number_id: NUMBER.phoneNumberId,
    display_phone_number: "+1 202-555-0100",
    verified_name: "Sample Shop",
    mode: "forward",
    destination_url: "https://example.com/webhooks",
    format: "cosend",
    endpoint_id: "00000000-0000-4000-8000-000000000000",
    endpoint_status: "active",
    route: {
      phone_number: null,
      whatsapp_business_account: null,
      application: ingestUrl,
      in_force: "application",
      url_in_force: ingestUrl,
      wanted_url: ingestUrl,
      app_subscribed: true,
      in_sync: true,
      problem: null,
      remedy: null,
      checked_at: now,
      check_error: null,
    },
    created_at: now,
    updated_at: now,
  };
  const usage = {
    date: after(now, -DAY).toISOString().slice(0, 10),
    phone_number_id: NUMBER.phoneNumberId,
    messages: { received: 120, echoed: 4, sent: 131, delivered: 127, read: 98, failed: 2 },
  };
  const run = (status: string, result: object): object => ({
    id: `run_${ULID}`,
    automation_id: `aut_${ULID}`,
    automation_name: "Answer out of hours",
    event_id: `evt_${ULID}`,
    event_type: "message.inbound",
    conversation_id: `cnv_${ULID}`,
    status,
    reason: null,
    explanation: null,
    actions: [
      { type: "reply", status, reason: null, explanation: null, message_id: null, error: null, ...result },
    ],
    created_at: now,
    finished_at: now,
  });
  const refusal = {
    message: "Meta no longer accepts the source's access token.",
    meta_code: 190,
    may_have_happened: false,
  };
  return {
    "message.outbound": [
      { request, response },
      { ...PERSON, wamid: WAMID },
    ],
    "contact.created": [{ contact }, PERSON],
    "contact.updated": [{ contact, previous_attributes: { name: "Sample" } }, PERSON],
    "contact.erased": [{ contact: { id: contact.id, merged_ids: [] } }, NUMBER],
    "conversation.created": [{ conversation: conversation("open", now) }, PERSON],
    "conversation.updated": [
      { conversation: conversation("resolved", now), previous_attributes: { status: "open" } },
      PERSON,
    ],
    "conversation.window_expiring": [{ conversation: conversation("open", after(now, HOUR - DAY)) }, PERSON],
    "connection.updated": [{ connection, previous_attributes: { mode: "inbox" } }, NUMBER],
    "automation.completed": [run("completed", { message_id: `msg_${ULID}` }), PERSON],
    "automation.failed": [run("failed", { error: refusal }), PERSON],
    "usage.daily": [usage, NUMBER],
  };
}

/** Undefined for a type that Postern does not raise. */
export function raisedExample(eventType: string, now: Date): Fact | undefined {
  const example = new Map(Object.entries(examples(now))).get(eventType);
  return example && raisedFact(eventType, ...example);
}

import { randomInt, randomUUID } from "node:crypto";

// Made-up ids and numbers.
export const WABA_ID = "300000000000001";
export const PHONE_NUMBER_ID = "300000000000002";
export const CUSTOMER_WA_ID = "12025550142";
const TIMESTAMP = 1_800_000_000;

interface Account {
  phoneNumberId?: string;
  wabaId?: string;
}

interface TextMessage extends Account {
  id?: string;
  from?: string;
  name?: string;
  text?: string;
  timestamp?: number;
}

interface StatusUpdate extends Account {
  id?: string;
  status?: string;
  recipientId?: string;
  timestamp?: number;
  errorCode?: number;
}

interface TemplateUpdate {
  wabaId?: string;
  templateId?: number;
  name?: string;
  event?: string;
  time?: number;
}

export function uniqueWamid() {
  return `wamid.${randomUUID().replaceAll("-", "")}`;
}

/** A whole POST around any entries. */
export function bodyOf(...entries: unknown[]) {
  return JSON.stringify({ object: "whatsapp_business_account", entry: entries });
}

/** One POST with the entries of all of these. */
export function together(...bodies: string[]) {
  return bodyOf(...bodies.flatMap((body) => JSON.parse(body).entry));
}

/** A whole POST with one change of any field. */
export function changeBody(
  field: string,
  value: unknown,
  { wabaId = WABA_ID, time }: { wabaId?: string; time?: number } = {},
) {
  return bodyOf({ id: wabaId, time, changes: [{ field, value }] });
}

/** The value of a conversation field: a number's metadata, then `members`. */
export function numberValue(members: object, phoneNumberId = PHONE_NUMBER_ID) {
  const metadata = { display_phone_number: "12025550100", phone_number_id: phoneNumberId };
  return { messaging_product: "whatsapp", metadata, ...members };
}

/** A whole POST with one change of the `messages` field. */
export function messagesBody(members: object, { phoneNumberId, wabaId }: Account = {}) {
  return changeBody("messages", numberValue(members, phoneNumberId), { wabaId });
}

export function messageItem({
  id = uniqueWamid(),
  from = CUSTOMER_WA_ID,
  text = "Hello",
  timestamp = TIMESTAMP,
}: TextMessage = {}) {
  return { from, id, timestamp: String(timestamp), type: "text", text: { body: text } };
}

export function contactItem({ from = CUSTOMER_WA_ID, name = "Test Customer" }: TextMessage = {}) {
  return { profile: { name }, wa_id: from };
}

export function statusItem({
  id = uniqueWamid(),
  errorCode,
  status = errorCode === undefined ? "delivered" : "failed",
  recipientId = CUSTOMER_WA_ID,
  timestamp = TIMESTAMP,
}: StatusUpdate = {}) {
  const errors = errorCode === undefined ? undefined : [{ code: errorCode, title: "A made-up failure" }];
  return { id, status, timestamp: String(timestamp), recipient_id: recipientId, errors };
}

export function textMessage(options: TextMessage = {}) {
  return messagesBody({ contacts: [contactItem(options)], messages: [messageItem(options)] }, options);
}

export function statusUpdate(options: StatusUpdate = {}) {
  return messagesBody({ statuses: [statusItem(options)] }, options);
}

export function templateUpdate({
  wabaId,
  templateId = randomInt(10 ** 14, 2 * 10 ** 14),
  name = "order_update",
  event = "APPROVED",
  time = TIMESTAMP,
}: TemplateUpdate = {}) {
  const value = {
    event,
    message_template_id: templateId,
    message_template_name: name,
    message_template_language: "en_US",
  };
  return changeBody("message_template_status_update", value, { wabaId, time });
}

/** One POST of `count` messages with ids `{idPrefix}0`, `{idPrefix}1`…, each from another person unless `from` is set. */
export function manyMessages(
  count: number,
  { idPrefix = `${uniqueWamid()}.`, ...options }: Omit<TextMessage, "id"> & { idPrefix?: string } = {},
) {
  const each = Array.from({ length: count }, (_, index) => ({
    ...options,
    id: `${idPrefix}${index}`,
    from: options.from ?? String(15_550_000_000 + index),
    text: options.text ?? `Message ${index}`,
  }));
  const senders = options.from === undefined ? each : [options];
  return messagesBody({ contacts: senders.map(contactItem), messages: each.map(messageItem) }, options);
}

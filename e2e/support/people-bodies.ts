import { bodyOf, changeBody, messageItem, messagesBody, numberValue, uniqueWamid } from "./meta-bodies";

export const T = 1_800_000_000;
export const MONTHS_LATER = T + 80 * 86_400;

export interface Who {
  waId?: string;
  userId?: string;
  name?: string;
}

/** A POST with one message from someone who has a phone number, a user id or both. It is a text unless `members` say otherwise. */
export function said({ waId, userId, name }: Who, members: object = {}, phoneNumberId?: string) {
  const message = {
    id: uniqueWamid(),
    timestamp: T,
    type: "text",
    text: { body: `From ${name}` },
    ...members,
  };
  return messagesBody(
    {
      contacts: [{ wa_id: waId, user_id: userId, profile: { name } }],
      messages: [{ from: waId, from_user_id: userId, ...message }],
    },
    { phoneNumberId },
  );
}

/** Meta's word of a new number or user id, which comes with no contact. */
export function announced(system: object, members: object = {}) {
  return messagesBody({
    messages: [{ id: uniqueWamid(), timestamp: T + 60, type: "system", system, ...members }],
  });
}

export function echoTo({ waId, userId }: Who, members: object = {}) {
  const echo = { ...messageItem({ from: "12025550100" }), to: waId, to_user_id: userId, ...members };
  return changeBody("smb_message_echoes", numberValue({ message_echoes: [echo] }));
}

export function statusFor({ waId, userId }: Who, id: string, members: object = {}) {
  const status = {
    id,
    status: "read",
    timestamp: T + 5,
    recipient_id: waId,
    recipient_user_id: userId,
    ...members,
  };
  return messagesBody({ statuses: [status] });
}

export function addressBookEntry(number: string, name: string, phoneNumberId?: string) {
  const entry = {
    action: "add",
    contact: { full_name: name, phone_number: number },
    metadata: { timestamp: T },
  };
  return changeBody("smb_app_state_sync", numberValue({ state_sync: [entry] }, phoneNumberId));
}

/** A wamid as Meta builds it on a person's phone number or user id. */
export function wamidOn(personId: string, key: string, { isOwn = false, groupId = "" } = {}) {
  const text = (value: string) => `\x18${String.fromCharCode(value.length)}${value}`;
  const party = (id: string, kind: string) => `\x1c${text(id)}\x15${kind}\0`;
  const person = party(personId, personId.includes(".") ? "\x14" : "\x02");
  const message = (isOwn ? "\x11" : "\x12") + text(key);
  const bytes = groupId ? party(groupId, "\x08") + message + person : person + message;
  return `wamid.${Buffer.from(`${bytes}\0`, "latin1").toString("base64")}`;
}

/** Several POSTs as one. */
export function batchOf(...bodies: string[]) {
  return bodyOf(...bodies.flatMap((body) => JSON.parse(body).entry));
}

export function inEveryOrder<Item>(items: Item[]): Item[][] {
  if (items.length < 2) return [items];
  return items.flatMap((item, index) =>
    inEveryOrder(items.toSpliced(index, 1)).map((rest) => [item, ...rest]),
  );
}

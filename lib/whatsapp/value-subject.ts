import type { Person } from "./change";
import { contactsOf, matchContacts } from "./contacts";
import type { Identifiers } from "./fact";
import { addresseeOf, groupIdOf, idMember, NOBODY, recipientOf, senderOf } from "./identifiers";
import { isFilledObject, isList, type Json, JsonObject, member } from "./json/value";

const FIELDS_WITH_WAMIDS = new Set(["history", "standby", "automatic_events"]);

/** The message, person and group that a whole value is about. Each is null if the value's items name several. */
export function subjectOf(field: string, value: JsonObject): Omit<Identifiers, "phoneNumberId" | "wabaId"> {
  const inner = member(value, "standby");
  const holder = inner instanceof JsonObject ? inner : value;
  const listed = itemsIn(holder);
  const items = listed.length > 0 ? listed : [holder];
  // History holds both sides of a chat, so its `from` may be the business.
  const people = items.map((item) => (field === "history" ? NOBODY : personOf(item)));
  const contacts = matchContacts(contactsOf(holder), people);
  return {
    wamid: FIELDS_WITH_WAMIDS.has(field) ? only(listed.map((item) => idMember(item, "id"))) : null,
    waId: only(people.map(({ waId }, index) => contacts[index]?.waId ?? waId)),
    userId: only(people.map(({ userId }, index) => contacts[index]?.userId ?? userId)),
    groupId: only(items.map(groupIdOf)),
  };
}

export function itemsIn(value: JsonObject): Json[] {
  return [...value.members].flatMap(([key, list]) =>
    key !== "contacts" && key !== "errors" && isList(list) ? list.filter(isFilledObject) : [],
  );
}

export function personOf(item: Json): Person {
  if (member(item, "direction") === "BUSINESS_INITIATED") return addresseeOf(item);
  const recipient = recipientOf(item);
  const sender = senderOf(item);
  const userId = idMember(item, "user_id") ?? idMember(member(item, "user_id"), "current");
  return {
    waId: idMember(item, "wa_id") ?? sender.waId ?? recipient.waId,
    userId: userId ?? sender.userId ?? recipient.userId,
  };
}

function only(ids: (string | null)[]): string | null {
  const first = ids.find((id) => id !== null) ?? null;
  return ids.every((id) => id === null || id === first) ? first : null;
}

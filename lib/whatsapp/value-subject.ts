import { contactsOf, matchContacts } from "./contacts";
import type { Contact, Identifiers, Person } from "./fact";
import { addresseeOf, groupIdOf, idMember, NOBODY, recipientOf, senderOf } from "./identifiers";
import { isFilledObject, isList, JsonObject, member, type Json } from "./json/value";

const FIELDS_WITH_WAMIDS = new Set(["history", "standby", "automatic_events"]);

/** The message, person and group that a whole value is about. Each is null if the value's items name several. */
export function subjectOf(field: string, value: JsonObject): Omit<Identifiers, "phoneNumberId" | "wabaId"> {
  const { listed, items } = contentsOf(value);
  // History holds both sides of a chat, so its `from` may be the business.
  const people = peopleIn(value, field === "history" ? () => NOBODY : personOf);
  return {
    wamid: FIELDS_WITH_WAMIDS.has(field) ? only(listed.map((item) => idMember(item, "id"))) : null,
    waId: idOfAll(people, "waId", "userId"),
    userId: idOfAll(people, "userId", "waId"),
    groupId: only(items.map(groupIdOf)),
  };
}

/** Each item's person, with the ids that their own contact gives. */
export function peopleIn(
  value: JsonObject,
  personIn: (item: Json) => Person = personOf,
): (Person & { contact: Contact | undefined; item: Json })[] {
  const { holder, items } = contentsOf(value);
  const people = items.map(personIn);
  const contacts = matchContacts(contactsOf(holder), people);
  return people.map(({ waId, userId }, index) => {
    const contact = contacts[index];
    return {
      waId: contact?.waId ?? waId,
      userId: contact?.userId ?? userId,
      contact,
      item: items[index] ?? null,
    };
  });
}

function contentsOf(value: JsonObject): { holder: JsonObject; listed: Json[]; items: Json[] } {
  const inner = member(value, "standby");
  const holder = inner instanceof JsonObject ? inner : value;
  const listed = itemsIn(holder);
  return { holder, listed, items: listed.length > 0 ? listed : [holder] };
}

/** An item that has only the `other` kind of id is somebody else, unless another item links the two ids. */
function idOfAll(people: Person[], kind: keyof Person, other: keyof Person): string | null {
  const linked = new Set(people.filter((person) => person[kind] !== null).map((person) => person[other]));
  const isOnePerson = people.every((person) => person[other] === null || linked.has(person[other]));
  return isOnePerson ? only(people.map((person) => person[kind])) : null;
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

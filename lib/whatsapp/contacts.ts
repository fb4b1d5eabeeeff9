import type { Contact, Person } from "./fact";
import { idMember } from "./identifiers";
import { isFilledObject, listMember, type Json } from "./json/value";
import { writeJson } from "./json/write";

export function contactsOf(value: Json): Contact[] {
  return listMember(value, "contacts")
    .filter(isFilledObject)
    .map((json) => ({
      json,
      text: writeJson(json),
      waId: idMember(json, "wa_id"),
      userId: idMember(json, "user_id"),
    }));
}

/** Each person's own contact, in the order of `people`, who must be everyone that the value is about. */
export function matchContacts(contacts: Contact[], people: Person[]): (Contact | undefined)[] {
  const matches = matchContactsById(contacts, people);
  if (contacts.length === 0 || matches.some(Boolean)) return matches;
  const sole = soleContact(contacts, people);
  return people.map(() => sole);
}

export function matchContactsById(contacts: Contact[], people: Person[]): (Contact | undefined)[] {
  if (contacts.length === 0) return [];
  const byWaId = new Map<string | null, Contact>();
  const byUserId = new Map<string | null, Contact>();
  for (const contact of contacts) {
    if (contact.waId !== null && !byWaId.has(contact.waId)) byWaId.set(contact.waId, contact);
    if (contact.userId !== null && !byUserId.has(contact.userId)) byUserId.set(contact.userId, contact);
  }
  return people.map(({ waId, userId }) => byUserId.get(userId) ?? byWaId.get(waId));
}

/** Meta can spell one number differently in `from` and `wa_id`. One contact beside one person is still theirs. */
function soleContact([contact, ...otherContacts]: Contact[], people: Person[]): Contact | undefined {
  if (!contact || otherContacts.length > 0) return undefined;
  const numbers = new Set(people.flatMap(({ waId }) => waId ?? []));
  const userIds = new Set([contact, ...people].flatMap(({ userId }) => userId ?? []));
  return numbers.size <= 1 && userIds.size <= 1 ? contact : undefined;
}

import { previousAttributes, raisedFact } from "@/lib/log/events/raised-fact";
import { absorb, idKeysOf, profileOf, type Claim } from "../claims";
import type { Contact } from "../schemas";
import { showContact, type ContactState } from "../state";
import { derivedId, type Draft, type Moment } from "./draft";
import { moveConversations } from "./note-conversation";

/** True of nearly every sighting, which then needs no more than new times. */
function repeats({ claims: held }: ContactState, claims: Claim[]): boolean {
  const profile = profileOf(held);
  return claims.every(({ kind, value }) => profile[kind] === value);
}

function raise(draft: Draft, { event, isNew }: Moment, contact: Contact, before: Contact | undefined): void {
  const previous = before && previousAttributes(before, contact);
  if (!isNew || (before && !previous)) return;
  draft.facts.push(
    raisedFact(
      before ? "contact.updated" : "contact.created",
      { contact, previous_attributes: previous },
      {
        phoneNumberId: event.phoneNumberId,
        wabaId: event.wabaId,
        waId: contact.wa_id,
        userId: contact.user_id,
      },
    ),
  );
}

/** Finds or makes the person's contact. Contacts that the claims show to be one person are merged into the oldest. */
export function noteContact(draft: Draft, moment: Moment, claims: Claim[]): ContactState | undefined {
  const keys = idKeysOf(claims);
  if (keys.length === 0) return undefined;
  const [oldest, ...others] = [
    ...new Set(keys.flatMap((key) => draft.known.contactsByKey.get(key) ?? [])),
  ].sort((a, b) => (a.id < b.id ? -1 : 1));
  const { event, ordinal } = moment;
  const contact = oldest ?? {
    id: derivedId("con", event.id, ordinal),
    createdAt: event.storedAt,
    claims: [],
    mergedIds: [],
  };
  draft.contacts.add(contact);
  if (oldest && others.length === 0 && repeats(oldest, claims)) {
    for (const claim of claims) absorb(contact.claims, claim);
    return contact;
  }

  const before = oldest && showContact(oldest);
  for (const claim of [...others.flatMap((other) => other.claims), ...claims]) absorb(contact.claims, claim);
  contact.mergedIds = [...contact.mergedIds, ...others.flatMap(({ id, mergedIds }) => [id, ...mergedIds])];
  draft.known.index(contact);
  draft.reindexed.add(contact);
  raise(draft, moment, showContact(contact), before);
  for (const other of others) {
    draft.contacts.delete(other);
    draft.mergedContactIds.push(other.id);
    moveConversations(draft, moment, other, contact);
  }
  return contact;
}

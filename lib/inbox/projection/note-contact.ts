import {
  absorb,
  findClaim,
  isId,
  isLost,
  isProven,
  keysOf,
  profileOf,
  valuesOf,
  type Claim,
} from "@/lib/inbox/claims";
import { showContact, type ContactState } from "@/lib/inbox/state";
import { previousAttributes, raisedFact } from "@/lib/log/events/raised-fact";
import { unusedId, type Draft, type Moment } from "./draft";
import { moveConversations } from "./note-conversation";
import type { Sighting } from "./sightings";
import { whoIs } from "./who-is";

/** True of nearly every sighting, which then needs no more than new times. */
function repeats({ claims: held }: ContactState, claims: Claim[]): boolean {
  const profile = profileOf(held);
  return claims.every(({ kind, value, gainedAt }) => {
    if (kind === "seen_by") return findClaim(held, kind, value) !== undefined;
    return kind !== "address_book_name" && profile[kind] === value && gainedAt === undefined;
  });
}

/** The business's numbers that know the person. Null stands for events that name no number. */
function numbersKnowing(contacts: ContactState[]): Set<string | null> {
  return new Set(
    contacts
      .flatMap(({ claims }) => claims.filter(({ kind }) => kind === "seen_by"))
      .map(({ value }) => value),
  );
}

/** Each number hears of a contact for itself, as it may see them, since an endpoint may take only one. */
function raise(
  draft: Draft,
  { event, isNew }: Moment,
  phoneNumberId: string | null,
  state: ContactState,
  before?: ContactState,
): void {
  if (!isNew) return;
  const contact = showContact(state, phoneNumberId);
  const previous = before && previousAttributes(showContact(before, phoneNumberId), contact);
  if (before && !previous) return;
  const wabaId =
    phoneNumberId === event.phoneNumberId
      ? event.wabaId
      : findClaim(state.claims, "seen_by", phoneNumberId)?.wabaId;
  draft.facts.push(
    raisedFact(
      before ? "contact.updated" : "contact.created",
      { contact, previous_attributes: previous },
      { phoneNumberId, wabaId: wabaId ?? null, waId: contact.wa_id, userId: contact.user_id },
    ),
  );
}

function update(
  draft: Draft,
  moment: Moment,
  contact: ContactState,
  claims: Claim[],
  others: ContactState[] = [],
): void {
  const before = { ...contact, claims: contact.claims.map((claim) => ({ ...claim })) };
  const knewThem = numbersKnowing([contact, ...others]);
  for (const claim of [...others.flatMap((other) => other.claims), ...claims]) absorb(contact.claims, claim);
  contact.mergedIds = [
    ...new Set([...contact.mergedIds, ...others.flatMap(({ id, mergedIds }) => [id, ...mergedIds])]),
  ];
  draft.reindex(contact);
  for (const number of numbersKnowing([contact]))
    raise(draft, moment, number, contact, knewThem.has(number) ? before : undefined);
  for (const other of others) {
    draft.removeContact(other);
    moveConversations(draft, moment, other, contact);
  }
}

/** Of several people with one phone number, the last to get it has it. A reply to the others must not go there. */
function handOver(draft: Draft, moment: Moment, contacts: ContactState[], number: string): void {
  const startOf = ({ since = 0, gainedAt = 0 }: Claim): number => Math.max(since, gainedAt);
  const [last, ...earlier] = contacts
    .flatMap((contact) => {
      const claim = findClaim(contact.claims, "wa_id", number);
      return claim && isProven(claim) && !isLost(claim) ? { contact, claim } : [];
    })
    .sort((a, b) => startOf(b.claim) - startOf(a.claim));
  if (!last || earlier.length === 0) return;
  // The same time on both, so that the number is not lost should they prove to be one person after all.
  const at = startOf(last.claim) + 1;
  update(draft, moment, last.contact, [{ ...last.claim, gainedAt: at }]);
  for (const { contact, claim } of earlier) update(draft, moment, contact, [{ ...claim, lostAt: at }]);
}

/** Takes from a contact what proved to be another person's. An id stays until its last event, to lead back here. */
function disown(draft: Draft, { event }: Moment, stranger: ContactState, owner: ContactState): void {
  const keys = keysOf(stranger);
  stranger.mergedIds = stranger.mergedIds.filter((id) => id !== owner.id);
  stranger.claims = stranger.claims.filter(
    (claim) =>
      !isId(claim) ||
      isProven(claim) ||
      claim.seq > event.seq ||
      !findClaim(owner.claims, claim.kind, claim.value),
  );
  const kept = keysOf(stranger);
  if (kept.length < keys.length)
    draft.reindex(
      stranger,
      keys.filter((key) => !kept.includes(key)),
    );
}

/** Finds or makes the person's contact. Contacts that the sighting shows to be one person are merged into the oldest. */
export function noteContact(draft: Draft, moment: Moment, sighting: Sighting): ContactState | undefined {
  if (!sighting.claims.some(isId)) return undefined;
  const { event, isNew } = moment;
  const { phoneNumberId: value, wabaId, seq } = event;
  const claims: Claim[] = [...sighting.claims, { kind: "seen_by", value, at: 0, seq, wabaId }];
  const holders = draft.known.holdersOf(claims);
  const same = whoIs(sighting, holders).sort((a, b) => (a.id < b.id ? -1 : 1));
  const strangers = holders.filter((holder) => !same.includes(holder));
  // Their names may be somebody else's, and the rebuild will come to those that are not.
  for (const each of same) if (!isNew && !each.claims.some(isProven)) each.claims = each.claims.filter(isId);

  const [oldest, ...others] = same;
  const contact = oldest ?? {
    id: unusedId("con", moment, strangers),
    createdAt: event.storedAt,
    claims: [],
    mergedIds: [],
  };
  if (oldest && others.length === 0 && repeats(oldest, claims)) {
    for (const claim of claims) absorb(contact.claims, claim);
    draft.contacts.add(contact);
  } else update(draft, moment, contact, claims, others);

  if (strangers.length === 0) return contact;
  for (const stranger of strangers) disown(draft, moment, stranger, contact);
  for (const number of valuesOf(claims, "wa_id")) handOver(draft, moment, [contact, ...strangers], number);
  return contact;
}

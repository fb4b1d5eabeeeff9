import { isId, type Claim, type ClaimKind, type IdKind } from "@/lib/inbox/claims";
import type { LoggedEvent } from "@/lib/log/messages/logged-event";
import { idAt, objectAt, objectsAt, textAt, timeAt } from "@/lib/log/messages/loose";
import { partsOf, partyOf, type Part, type Party } from "@/lib/log/messages/parts";
import { isSomebody } from "@/lib/whatsapp/identifiers";
import { parseJson } from "@/lib/whatsapp/json/parse";
import { JsonObject } from "@/lib/whatsapp/json/value";
import { writeJson } from "@/lib/whatsapp/json/write";
import { spellingsOf } from "@/lib/whatsapp/phone-spellings";
import { peopleIn } from "@/lib/whatsapp/value-subject";

/** What one item of an event says about one person. */
export interface Sighting {
  claims: Claim[];
  /** Meta's time, or else when the event was stored. */
  at: number;
  /** The part of a message that came with it. */
  part?: Part;
  /** They called, or accepted a call, which opens the reply window as a message does. */
  isCall?: boolean;
}

/** Times for ids that lead to a person but must not displace the ones shown. */
const RECIPIENT = 0;
const ALIAS = -1;
const MAX_NAME_LENGTH = 512;
const ABOUT_NOBODY_NEW = /^(?:contact|conversation)\./;

type Said = [kind: ClaimKind, value: string | null, at: number, change?: Pick<Claim, "gainedAt" | "lostAt">];

function claimsOf(seq: number, seenAt: number, said: Said[]): Claim[] {
  const claims: Claim[] = [];
  for (const [kind, value, at, change] of said) {
    if (value === null) continue;
    const claim: Claim = { kind, value: value.slice(0, MAX_NAME_LENGTH), at, seq };
    if (isId(claim)) claim.since = seenAt;
    claims.push(change ? Object.assign(claim, change) : claim);
  }
  return claims;
}

function saidOf({ waId, userId, name, username }: Party, at: number, idsAt: number): Said[] {
  return [
    ["wa_id", waId, idsAt],
    ["user_id", userId, idsAt],
    ["name", name, at],
    ["username", username, at],
  ];
}

/** For Meta's word that the person's id is now `next`. It can repeat the id that has not changed. */
function changeOf(kind: IdKind, former: (string | null)[], next: string | null, at: number): Said[] {
  if (next === null) return former.map((id) => [kind, id, ALIAS]);
  const lost = former.filter((id) => id !== null && !spellingsOf(next).includes(id));
  const isSame = lost.length === 0 && kind === "wa_id" && former.some((id) => id !== null);
  return [
    ...lost.map((id): Said => [kind, id, ALIAS, { lostAt: at }]),
    [kind, next, at + 1, isSame ? undefined : { gainedAt: at }],
  ];
}

function saidBySystem({ party, at, item }: Part): Said[] {
  const system = objectAt(item, "system");
  const [nextNumber, nextUserId] = [
    idAt(system, "wa_id") ?? idAt(system, "new_wa_id"),
    idAt(system, "user_id"),
  ];
  return [
    // A change of number is announced from the old one.
    ...changeOf("wa_id", [party.waId, idAt(item, "from")], nextNumber, at),
    ...changeOf("user_id", [party.userId, idAt(system, "previous_user_id")], nextUserId, at),
  ];
}

/** Only a card that answers a request for the person's number is known to be their own. */
function saidByCards({ item, at }: Part): Said[] {
  return objectsAt(item, "contacts")
    .filter(({ origin }) => origin === "contact_request")
    .map((card) => ["wa_id", idAt(objectsAt(card, "phones")[0], "wa_id"), at]);
}

function inPart(part: Part): Sighting {
  const { party, at, origin, item, seq } = part;
  if (origin !== "contact") return { part, at, claims: claimsOf(seq, at, saidOf(party, at, RECIPIENT)) };
  const said = saidOf(party, at, at);
  const from = part.isHistory ? null : idAt(item, "from");
  if (from !== party.waId) said.push(["wa_id", from, ALIAS]);
  if (item.type === "system") said.push(...saidBySystem(part));
  if (item.type === "contacts") said.push(...saidByCards(part));
  return { part, at, claims: claimsOf(seq, at, said) };
}

function inIdUpdate({ data, seq, storedAt }: LoggedEvent): Sighting[] {
  return objectsAt(data, "user_id_update").map((update) => {
    const at = timeAt(update, "timestamp") ?? storedAt;
    const change = changeOf(
      "user_id",
      [idAt(update, "user_id", "previous")],
      idAt(update, "user_id", "current"),
      at,
    );
    return { at, claims: claimsOf(seq, at, [["wa_id", idAt(update, "wa_id"), at + 1], ...change]) };
  });
}

function inAddressBook({ data, seq, storedAt, phoneNumberId }: LoggedEvent): Sighting[] {
  return objectsAt(data, "state_sync").map((entry) => {
    const at = timeAt(entry, "metadata", "timestamp") ?? storedAt;
    const name = textAt(entry, "contact", "full_name") ?? textAt(entry, "contact", "first_name");
    const claims = claimsOf(seq, at, [
      // As its owner typed it, so any spelling of Meta's comes first.
      ["wa_id", idAt(entry, "contact", "phone_number")?.replace(/^\+(?=\d)/, "") ?? null, ALIAS],
      ["user_id", idAt(entry, "contact", "user_id"), RECIPIENT],
    ]);
    const value = entry.action === "remove" ? null : (name?.slice(0, MAX_NAME_LENGTH) ?? null);
    claims.push({ kind: "address_book_name", value, at, seq, book: phoneNumberId });
    return { at, claims };
  });
}

function inPassing({ seq }: LoggedEvent, party: Party, at: number): Sighting {
  return { at, claims: claimsOf(seq, at, saidOf(party, RECIPIENT, RECIPIENT)) };
}

function isCall(item: unknown): boolean {
  const isRinging = textAt(item, "event") === "connect" && textAt(item, "direction") === "USER_INITIATED";
  return isRinging || textAt(item, "status") === "ACCEPTED";
}

/** Item by item, since the envelope of a value with several people names none of them. */
function inItems(event: LoggedEvent): Sighting[] {
  const value = parseJson(JSON.stringify(event.data));
  if (!(value instanceof JsonObject)) return [];
  return peopleIn(value).map(({ waId, userId, contact, item: json }) => {
    const item: unknown = JSON.parse(writeJson(json));
    const profile = contact && objectAt(JSON.parse(contact.text), "profile");
    const party = { waId, userId, name: textAt(profile, "name"), username: textAt(profile, "username") };
    const sighting = inPassing(event, party, timeAt(item, "timestamp") ?? event.storedAt);
    return { ...sighting, isCall: event.type === "call.updated" && isCall(item) };
  });
}

/** The person whom the event's envelope names. */
export function inEnvelope(event: LoggedEvent): Sighting {
  return inPassing(event, partyOf(event), event.storedAt);
}

export function sightingsOf(event: LoggedEvent): Sighting[] {
  const parts = partsOf(event);
  if (parts.length > 0) return parts.map(inPart);
  if (event.type === "user.id_updated") return inIdUpdate(event);
  if (event.type === "address_book.synced") return inAddressBook(event);
  if (ABOUT_NOBODY_NEW.test(event.type)) return [];
  // Someone who only called or opted out is a contact too, or they could not be erased.
  if (isSomebody(event) && event.type !== "call.updated") return [inEnvelope(event)];
  return event.type === "history.synced" ? [] : inItems(event);
}

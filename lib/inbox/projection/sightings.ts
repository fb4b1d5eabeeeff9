import type { LoggedEvent } from "@/lib/log/messages/logged-event";
import { idAt, objectAt, objectsAt, textAt, timeAt } from "@/lib/log/messages/loose";
import { partsOf, partyOf, type Part, type Party } from "@/lib/log/messages/parts";
import { isSomebody } from "@/lib/whatsapp/identifiers";
import { parseJson } from "@/lib/whatsapp/json/parse";
import { JsonObject } from "@/lib/whatsapp/json/value";
import { peopleIn } from "@/lib/whatsapp/value-subject";
import type { Claim, ClaimKind } from "../claims";

/** Claims that are all about one person, and the part of a message that came with them. */
export interface Sighting {
  claims: Claim[];
  part?: Part;
}

/** Times for ids that lead to a person but must not displace the ones shown. */
const RECIPIENT = 0;
const ALIAS = -1;
const MAX_NAME_LENGTH = 512;
const ABOUT_NOBODY_NEW = /^(?:contact|conversation)\./;

type Said = [kind: ClaimKind, value: string | null, at: number];

function claimsOf(seq: number, said: Said[]): Claim[] {
  const claims: Claim[] = [];
  for (const [kind, value, at] of said)
    if (value !== null) claims.push({ kind, value: value.slice(0, MAX_NAME_LENGTH), at, seq });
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

function inPart(part: Part): Sighting {
  const { party, at, origin, item, seq } = part;
  if (origin !== "contact") return { part, claims: claimsOf(seq, saidOf(party, at, RECIPIENT)) };
  const system = item.type === "system" ? objectAt(item, "system") : null;
  return {
    part,
    claims: claimsOf(seq, [
      ...saidOf(party, at, at),
      ["wa_id", part.isHistory ? null : idAt(item, "from"), ALIAS],
      // A change of number is announced from the old one.
      ["wa_id", idAt(system, "wa_id") ?? idAt(system, "new_wa_id"), at + 1],
      ["user_id", idAt(system, "user_id"), at + 1],
    ]),
  };
}

function inIdUpdate({ data, seq, storedAt }: LoggedEvent): Sighting[] {
  return objectsAt(data, "user_id_update").map((update) => {
    const at = (timeAt(update, "timestamp") ?? storedAt) + 1;
    return {
      claims: claimsOf(seq, [
        ["wa_id", idAt(update, "wa_id"), at],
        ["user_id", idAt(update, "user_id", "previous"), ALIAS],
        ["user_id", idAt(update, "user_id", "current"), at],
      ]),
    };
  });
}

function inAddressBook({ data, seq, storedAt }: LoggedEvent): Sighting[] {
  return objectsAt(data, "state_sync").map((entry) => {
    const name = textAt(entry, "contact", "full_name") ?? textAt(entry, "contact", "first_name");
    const claims = claimsOf(seq, [
      ["wa_id", idAt(entry, "contact", "phone_number")?.replace(/^\+(?=\d)/, "") ?? null, RECIPIENT],
      ["user_id", idAt(entry, "contact", "user_id"), RECIPIENT],
    ]);
    claims.push({
      kind: "address_book_name",
      value: entry.action === "remove" ? null : (name?.slice(0, MAX_NAME_LENGTH) ?? null),
      at: timeAt(entry, "metadata", "timestamp") ?? storedAt,
      seq,
    });
    return { claims };
  });
}

/** The envelope of a value with several people names none of them. */
function partiesIn(event: LoggedEvent): Party[] {
  if (isSomebody(event)) return [partyOf(event)];
  const value = parseJson(JSON.stringify(event.data));
  if (event.type === "history.synced" || !(value instanceof JsonObject)) return [];
  return peopleIn(value).map(({ waId, userId, contact }) => {
    const profile = contact && objectAt(JSON.parse(contact.text), "profile");
    return { waId, userId, name: textAt(profile, "name"), username: textAt(profile, "username") };
  });
}

export function sightingsOf(event: LoggedEvent): Sighting[] {
  const parts = partsOf(event);
  if (parts.length > 0) return parts.map(inPart);
  if (event.type === "user.id_updated") return inIdUpdate(event);
  if (event.type === "address_book.synced") return inAddressBook(event);
  if (ABOUT_NOBODY_NEW.test(event.type)) return [];
  // Someone who only called or opted out is a contact too, or they could not be erased.
  return partiesIn(event).map((party) => ({
    claims: claimsOf(event.seq, saidOf(party, RECIPIENT, RECIPIENT)),
  }));
}

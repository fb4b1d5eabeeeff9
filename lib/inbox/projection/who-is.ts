import { DAY } from "@/lib/base/clock";
import { findClaim, isLost, isProven, type Claim } from "@/lib/inbox/claims";
import type { ContactState } from "@/lib/inbox/state";
import { otherSpellingOf } from "@/lib/whatsapp/phone-spellings";
import type { Sighting } from "./sightings";

// Carriers give old numbers to new people, so a phone number alone does not say who someone is. Two user ids are two
// people unless Meta announces that one became the other.

/** Messages can straddle the announcement of a change by this much. A number lies unused for weeks before it is given out again. */
const LEEWAY_MS = DAY;

const isUserId = ({ kind }: Claim): boolean => kind === "user_id";
const isNumber = ({ kind }: Claim): boolean => kind === "wa_id";

/** The contact's claim to this phone number, in the same spelling if it has that. */
function claimTo({ claims }: ContactState, { value }: Claim): Claim | undefined {
  return (
    findClaim(claims, "wa_id", value) ?? findClaim(claims, "wa_id", otherSpellingOf(value ?? "") ?? value)
  );
}

/**
 * Whether the number was somebody else's than this contact's when it was seen. A claim's `at` is above 0 only if the
 * person wrote from the number: a message to it, or an address book, tells nothing of who has it.
 */
function isOutOfTenure(held: Claim, seen: Claim, { at, claims }: Sighting): boolean {
  if (held.since === undefined) return false;
  // Someone gives the number up, and this contact got it afterwards.
  if (seen.lostAt !== undefined) return held.since > at + LEEWAY_MS;
  // Someone gets the number, and this contact wrote from it before.
  if (seen.gainedAt !== undefined) return held.at > 0 && held.since < at - LEEWAY_MS;
  // Someone has the number, and this contact had given it up.
  return isLost(held) && at > (held.lostAt ?? 0) + LEEWAY_MS && (seen.at > 0 || claims.some(isUserId));
}

function isStranger(contact: ContactState, sighting: Sighting, userIds: Claim[]): boolean {
  const own = contact.claims.filter((claim) => isUserId(claim) && isProven(claim));
  if (own.length > 0 && userIds.length > 0)
    return !userIds.some(({ value }) => findClaim(own, "user_id", value));
  return sighting.claims.some((seen) => {
    const held = isNumber(seen) && seen.gainedAt === undefined && claimTo(contact, seen);
    return held && isOutOfTenure(held, seen, sighting);
  });
}

/** Those who may have had the number when it was seen. The same spelling comes first, then the latest to have got it. */
function holdersOf(contacts: ContactState[], seen: Claim, sighting: Sighting): ContactState[] {
  const ranked = contacts.flatMap((contact) => {
    const held = claimTo(contact, seen);
    if (!held || isOutOfTenure(held, seen, sighting)) return [];
    const since = held.since ?? Number.MAX_SAFE_INTEGER;
    return { contact, isExact: held.value === seen.value, recency: since <= sighting.at ? since : -since };
  });
  return ranked
    .sort(
      (a, b) =>
        Number(b.isExact) - Number(a.isExact) ||
        b.recency - a.recency ||
        (a.contact.id < b.contact.id ? -1 : 1),
    )
    .map(({ contact }) => contact);
}

/** Two contacts that have the very same number were told apart before. */
function canBeOne(a: ContactState, b: ContactState): boolean {
  if (a.claims.some(isUserId) && b.claims.some(isUserId)) return false;
  return !a.claims.some((claim) => isNumber(claim) && findClaim(b.claims, "wa_id", claim.value));
}

/** Which of the contacts that hold one of a sighting's ids are its person. Several are one person who was known twice. */
export function whoIs(sighting: Sighting, contacts: ContactState[]): ContactState[] {
  const { claims } = sighting;
  const userIds = claims.filter(isUserId);
  // An announcement that does not give the former user id means whoever had the number.
  const isLinkByNumber =
    claims.some(({ gainedAt }) => gainedAt !== undefined) &&
    userIds.every(({ gainedAt }) => gainedAt !== undefined);
  const same = contacts.filter(
    (contact) =>
      userIds.some(({ value }) => findClaim(contact.claims, "user_id", value)) &&
      !isStranger(contact, sighting, userIds),
  );
  if (same.length === contacts.length) return same;

  for (const seen of claims.filter(isNumber)) {
    const identifying = isLinkByNumber && seen.gainedAt === undefined ? [] : userIds;
    const holders = holdersOf(contacts, seen, sighting).filter(
      (each) => !isStranger(each, sighting, identifying),
    );
    for (const holder of isLinkByNumber ? holders.slice(0, 1) : holders) {
      if (!same.includes(holder) && (isLinkByNumber || same.every((each) => canBeOne(each, holder))))
        same.push(holder);
    }
  }
  return same;
}

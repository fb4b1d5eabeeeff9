import type { Transaction } from "@/lib/base/db/database";
import { PosternError } from "@/lib/base/errors";
import { findClaim, isId, isProven, keysToTry, valuesOf, type Claim } from "@/lib/inbox/claims";
import { Draft } from "@/lib/inbox/projection/draft";
import { Known } from "@/lib/inbox/projection/known";
import { entryOf, loadFor, reduce } from "@/lib/inbox/projection/reduce";
import type { Sighting } from "@/lib/inbox/projection/sightings";
import { whoIs } from "@/lib/inbox/projection/who-is";
import { contactState, type ContactState } from "@/lib/inbox/state";
import type { Cursor } from "@/lib/log/follow/cursor";
import { eventsAt } from "@/lib/log/store/read";
import { announcementsMentioning, eventsNaming, type PersonIds } from "@/lib/log/store/search";
import { toStoredText } from "@/lib/log/store/stored-event";
import { spellingsOf } from "@/lib/whatsapp/phone-spellings";

export interface Person extends PersonIds {
  /** More than one when the log links contacts that the inbox has yet to merge. */
  contacts: ContactState[];
  /** The inbox has applied the events up to here. */
  appliedSeq: number;
  /** Their phone numbers that somebody else has, or once had. These alone do not show whose an event is. */
  sharedNumbers: string[];
  /** By the inbox's own rule. */
  isSeenIn(sighting: Sighting): boolean;
}

function numbersOf(claims: Claim[]): string[] {
  return [...new Set(valuesOf(claims, "wa_id").flatMap(spellingsOf))];
}

function storedIdsOf(claims: Claim[]): PersonIds {
  return {
    waIds: numbersOf(claims).map(toStoredText),
    userIds: valuesOf(claims, "user_id").map(toStoredText),
  };
}

/** Everyone who has one of these ids, as they will be once the inbox has caught up. Nothing is written. */
async function lookAhead(
  db: Transaction,
  workspaceId: string,
  claims: Claim[],
  appliedSeq: number,
): Promise<Known> {
  const ids = storedIdsOf(claims);
  const named = await eventsNaming(db, workspaceId, ids, appliedSeq);
  const announced = await announcementsMentioning(db, workspaceId, ids, appliedSeq);
  const events = await eventsAt(db, workspaceId, [...named.map(({ seq }) => seq), ...announced]);
  const entries = events.filter(({ isTest }) => !isTest).map(entryOf);
  const known = new Known(workspaceId);
  await known.load(db, keysToTry(claims));
  await loadFor(db, known, entries);
  reduce(new Draft(known), entries, Infinity);
  return known;
}

/** Until the rebuild after an upgrade has come to their events, a contact with two ids of a kind may be two people. */
function mayBeTwoPeople({ claims }: ContactState, { seq, furthest }: Cursor): boolean {
  const hasSeveral = valuesOf(claims, "wa_id").length > 1 || valuesOf(claims, "user_id").length > 1;
  return seq < furthest && hasSeveral && !claims.filter(isId).every(isProven);
}

/** A contact with every id that is theirs, including those given by events that the inbox has yet to apply. */
export async function findPerson(
  db: Transaction,
  workspaceId: string,
  contact: ContactState,
  cursor: Cursor,
): Promise<Person> {
  if (mayBeTwoPeople(contact, cursor)) {
    throw new PosternError(
      "conflict",
      "The inbox is being rebuilt, and this contact may prove to be two people. Look at it again once the rebuild is over.",
      { reason: "inbox_rebuilding" },
    );
  }
  for (let claims = contact.claims.filter(isId); ;) {
    const known = await lookAhead(db, workspaceId, claims, cursor.seq);
    const self =
      known.holdersOf(claims).find(({ id, mergedIds }) => [id, ...mergedIds].includes(contact.id)) ?? contact;
    const learnt = self.claims.filter((claim) => isId(claim) && !findClaim(claims, claim.kind, claim.value));
    claims = [...claims, ...learnt];
    if (learnt.length > 0) continue;

    const rows = await db.contact.findMany({
      where: { workspaceId, id: { in: [self.id, ...self.mergedIds] } },
    });
    const isShared = (value: string): boolean =>
      known.holdersOf([{ kind: "wa_id", value }]).some((holder) => holder !== self);
    return {
      ...storedIdsOf(self.claims),
      contacts: rows.map(contactState),
      appliedSeq: cursor.seq,
      sharedNumbers: numbersOf(self.claims).filter(isShared),
      isSeenIn: (sighting) => whoIs(sighting, known.holdersOf(sighting.claims)).includes(self),
    };
  }
}

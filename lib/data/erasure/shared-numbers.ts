import { inChunks, type SqlRunner } from "@/lib/base/db/sql";
import { findClaim } from "@/lib/inbox/claims";
import { inEnvelope, sightingsOf } from "@/lib/inbox/projection/sightings";
import { parseEvent, type LoggedEvent } from "@/lib/log/messages/logged-event";
import { eventsAt } from "@/lib/log/store/read";
import type { Trace } from "@/lib/log/store/search";
import type { Person } from "./find-person";

// Where a phone number has had two owners, erasing one must leave what is the other's.

const EVENTS_AT_ONCE = 500;

/** Whether `number` means the person wherever the event has it. If it says no more of them, its time decides. */
function meansPerson(person: Person, event: LoggedEvent, number: string): boolean {
  const sightings = sightingsOf(event).filter(({ claims }) => findClaim(claims, "wa_id", number));
  if (sightings.length > 0) return sightings.every(person.isSeenIn);
  const userId = event.waId === number ? event.userId : null;
  return person.isSeenIn(inEnvelope({ ...event, waId: number, userId }));
}

/** `ids` without the numbers that mean somebody else in one of these events. */
export function idsToCut(person: Person, ids: Set<string>, read: () => LoggedEvent[]): Set<string> {
  if (person.sharedNumbers.length === 0) return ids;
  const events = read();
  const others = person.sharedNumbers.filter((number) =>
    events.some(
      (event) => JSON.stringify(event.data).includes(number) && !meansPerson(person, event, number),
    ),
  );
  return others.length === 0 ? ids : new Set([...ids].filter((id) => !others.includes(id)));
}

/** Those of the events that name one of the person's ids which are really theirs. */
export async function withoutOthers(
  db: SqlRunner,
  workspaceId: string,
  person: Person,
  named: Trace[],
): Promise<Trace[]> {
  if (person.sharedNumbers.length === 0) return named;
  const contactIds = person.contacts.flatMap(({ id, mergedIds }) => [id, ...mergedIds]);
  const verdicts = new Map<string | null, boolean>();
  const others = new Set<number>();
  for (const seqs of inChunks(
    named.map(({ seq }) => seq).sort((a, b) => a - b),
    EVENTS_AT_ONCE,
  )) {
    for (const stored of await eventsAt(db, workspaceId, seqs)) {
      const event = parseEvent(stored);
      const { waId, userId, wamid, groupId } = event;
      if (waId === null || !person.sharedNumbers.includes(waId)) continue;
      // A late status belongs with its message, whoever has the number by then.
      const earlier = userId === null && groupId === null && wamid !== null ? verdicts.get(wamid) : undefined;
      const isTheirs =
        earlier ?? (contactIds.some((id) => stored.data?.includes(id)) || meansPerson(person, event, waId));
      verdicts.set(wamid, isTheirs);
      if (!isTheirs) others.add(event.seq);
    }
  }
  return named.filter(({ seq }) => !others.has(seq));
}

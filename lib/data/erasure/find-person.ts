import type { Transaction } from "@/lib/base/db/database";
import { idKeysOf, isId, type Claim } from "@/lib/inbox/claims";
import { sightingsOf } from "@/lib/inbox/projection/sightings";
import { contactState, type ContactState } from "@/lib/inbox/state";
import { parseEvent } from "@/lib/log/messages/logged-event";
import { eventsAt } from "@/lib/log/store/read";
import { eventsNaming, type PersonIds } from "@/lib/log/store/search";
import { toStoredText } from "@/lib/log/store/stored-event";

export interface Person extends PersonIds {
  /** More than one when the log links contacts that the inbox has yet to merge. */
  contacts: ContactState[];
}

function personOf(contacts: ContactState[], claims: Claim[]): Person {
  const valuesOf = (wanted: Claim["kind"]): string[] => [
    ...new Set(
      claims.flatMap(({ kind, value }) => (kind === wanted && value !== null ? toStoredText(value) : [])),
    ),
  ];
  return { contacts, waIds: valuesOf("wa_id"), userIds: valuesOf("user_id") };
}

/** A contact with every id that is theirs, including those given by events after `appliedSeq`. */
export async function findPerson(
  db: Transaction,
  workspaceId: string,
  contact: ContactState,
  appliedSeq: number,
): Promise<Person> {
  let claims = contact.claims.filter(isId);
  for (;;) {
    const keys = new Set(idKeysOf(claims));
    const owners = await db.contactKey.findMany({ where: { workspaceId, key: { in: [...keys] } } });
    const rows = await db.contact.findMany({
      where: { workspaceId, id: { in: owners.map(({ contactId }) => contactId) } },
    });
    const person = personOf(rows.map(contactState), claims);
    const traces = await eventsNaming(db, workspaceId, person, appliedSeq);
    const unapplied = (
      await eventsAt(
        db,
        workspaceId,
        traces.map(({ seq }) => seq),
      )
    ).filter(({ isTest }) => !isTest);
    const learnt = [...person.contacts, ...unapplied.flatMap((event) => sightingsOf(parseEvent(event)))]
      .filter((each) => idKeysOf(each.claims).some((key) => keys.has(key)))
      .flatMap((each) => each.claims.filter((claim) => idKeysOf([claim]).some((key) => !keys.has(key))));
    if (learnt.length === 0) return person;
    claims = [...claims, ...learnt];
  }
}

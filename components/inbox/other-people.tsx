import type { ReactNode } from "react";
import type { Page } from "@/lib/base/pages";
import type { Contact } from "@/lib/inbox/schemas";
import { ContactActions } from "./contact-actions";
import { addressOf, nameOf } from "./names";

/** Those whom a search finds but who have no conversation to open. They can still ask to be erased. */
export function OtherPeople({ people }: { people: Page<Contact> }): ReactNode {
  return (
    <section aria-label="People with no conversation">
      <div className="border-b bg-canvas px-3 py-2 text-xs text-muted">
        <h2 className="font-medium text-ink">People with no conversation</h2>
        Known from a group, a call or an address book.
      </div>
      <ul className="divide-y border-b">
        {people.data.map((contact) => (
          <li key={contact.id} className="flex items-center gap-2 px-3 py-2.5">
            <div className="min-w-0 flex-1">
              <bdi className="block truncate font-medium">{nameOf(contact)}</bdi>
              <p className="truncate text-muted tabular-nums">{addressOf(contact)}</p>
            </div>
            <ContactActions contact={contact} menuLabel={`Actions for ${nameOf(contact)}`} />
          </li>
        ))}
      </ul>
      {people.next_cursor && (
        <p className="p-3 text-xs text-muted">There are more. Type more of the name or number.</p>
      )}
    </section>
  );
}

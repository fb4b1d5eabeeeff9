import type { LoggedEvent } from "@/lib/log/messages/logged-event";
import { countUsage } from "./count-usage";
import type { Draft } from "./draft";
import { noteContact } from "./note-contact";
import { noteConversation } from "./note-conversation";
import { noteMessage } from "./note-message";
import type { Sighting } from "./sightings";

export interface Entry {
  event: LoggedEvent;
  sightings: Sighting[];
}

/** Applies events in memory. It reads no clock and no database, so all whom they name must have been loaded. */
export function reduce(draft: Draft, entries: Entry[], quietThrough: number): void {
  for (const { event, sightings } of entries) {
    sightings.forEach(({ claims, part }, ordinal) => {
      const moment = { event, ordinal, isNew: event.seq > quietThrough };
      const contact = noteContact(draft, moment, claims);
      if (!part) return;
      noteMessage(draft, part, noteConversation(draft, moment, part, contact)?.id);
      if (moment.isNew) countUsage(draft, part, event.wabaId);
    });
  }
}

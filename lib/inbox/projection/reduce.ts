import type { SqlRunner } from "@/lib/base/db/sql";
import { keysToTry } from "@/lib/inbox/claims";
import { parseEvent, type LoggedEvent } from "@/lib/log/messages/logged-event";
import type { Part } from "@/lib/log/messages/parts";
import { CONTENT_CERTAINTY } from "@/lib/log/messages/twins";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import { noteUsage } from "./count-usage";
import type { Draft } from "./draft";
import type { Known } from "./known";
import { noteContact } from "./note-contact";
import { noteConversation } from "./note-conversation";
import { namingsIn, noteGroup, type Naming } from "./note-group";
import { sightingsOf, type Sighting } from "./sightings";

const CERTAINTY: Record<Part["kind"], number> = {
  reaction: 1,
  edit: 1,
  revoke: 1,
  status: 2,
  content: CONTENT_CERTAINTY,
};

function noteMessage(draft: Draft, part: Part, conversationId: string | undefined): void {
  const change = draft.messages.get(part.key) ?? {
    firstSeq: part.seq,
    sentAt: null,
    certainty: 0,
    hasFailed: false,
    conversationId: null,
    seqs: [],
    copies: [],
  };
  draft.messages.set(part.key, change);
  if (part.isHistory) change.copies.push(JSON.stringify(part));
  else change.seqs.push(part.seq);
  if (part.kind === "content" || part.kind === "status")
    change.sentAt = Math.min(change.sentAt ?? Infinity, part.at);
  change.hasFailed ||= part.kind === "status" && part.item.status === "failed";
  if (conversationId !== undefined && CERTAINTY[part.kind] > change.certainty) {
    change.certainty = CERTAINTY[part.kind];
    change.conversationId = conversationId;
  }
}

export interface Entry {
  event: LoggedEvent;
  sightings: Sighting[];
  namings: Naming[];
}

export function entryOf(stored: StoredEvent): Entry {
  const event = parseEvent(stored);
  return { event, sightings: sightingsOf(event), namings: namingsIn(event) };
}

/** Reads the people and groups that the events name. */
export function loadFor(db: SqlRunner, known: Known, entries: Entry[]): Promise<void> {
  const keys = new Set<string>();
  const groupIds = new Set<string>();
  for (const { event, sightings, namings } of entries) {
    for (const { claims } of sightings) for (const key of keysToTry(claims)) keys.add(key);
    for (const { groupId } of namings) groupIds.add(groupId);
    if (event.groupId !== null) groupIds.add(event.groupId);
  }
  return known.load(db, keys, groupIds);
}

/** Applies events in memory. It reads no clock and no database, so `loadFor` must come first. */
export function reduce(draft: Draft, entries: Entry[], quietThrough: number): void {
  for (const { event, sightings, namings } of entries) {
    const isNew = event.seq > quietThrough;
    for (const naming of namings) noteGroup(draft, { event, isNew }, naming);
    sightings.forEach((sighting, ordinal) => {
      const { part, isCall } = sighting;
      const moment = { event, ordinal, isNew };
      const contact = noteContact(draft, moment, sighting);
      const conversation = part || isCall ? noteConversation(draft, moment, sighting, contact) : undefined;
      if (!part) return;
      noteMessage(draft, part, conversation?.id);
      if (isNew) noteUsage(draft, sighting, event.wabaId);
    });
  }
}

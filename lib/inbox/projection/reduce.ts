import { DAY } from "@/lib/base/clock";
import type { LoggedEvent } from "@/lib/log/messages/logged-event";
import { isPlaceholder, type Part } from "@/lib/log/messages/parts";
import type { Draft, UsageCounter } from "./draft";
import { noteContact } from "./note-contact";
import { noteConversation } from "./note-conversation";
import type { Sighting } from "./sightings";

const COUNTED_STATUSES = ["sent", "delivered", "read", "failed"] as const;

function counterOf(part: Part): UsageCounter | undefined {
  if (part.kind === "status") return COUNTED_STATUSES.find((status) => status === part.item.status);
  if (part.kind !== "content" || part.isHistory || part.origin === "api" || isPlaceholder(part))
    return undefined;
  return part.origin === "contact" ? "received" : "echoed";
}

function countUsage(draft: Draft, part: Part, wabaId: string | null): void {
  const { phoneNumberId, storedAt } = part;
  const counter = counterOf(part);
  if (!counter || phoneNumberId === null) return;
  const day = Math.floor(storedAt / DAY);
  const key = `${day}:${phoneNumberId}`;
  const usage = draft.usage.get(key) ?? {
    ...{ day, phoneNumberId, wabaId },
    ...{ received: 0, echoed: 0, sent: 0, delivered: 0, read: 0, failed: 0 },
  };
  usage[counter]++;
  draft.usage.set(key, usage);
}

const CERTAINTY: Record<Part["kind"], number> = { reaction: 1, edit: 1, revoke: 1, status: 2, content: 3 };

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

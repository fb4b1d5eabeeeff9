import { hash } from "node:crypto";
import { keysOf, type Claim } from "@/lib/inbox/claims";
import type { GroupState } from "@/lib/inbox/state";
import type { Outcome, Stage } from "@/lib/inbox/usage/outcome";
import type { LoggedEvent } from "@/lib/log/messages/logged-event";
import type { Fact } from "@/lib/whatsapp/fact";
import type { ContactState, ConversationState } from "../state";
import type { Known } from "./known";

const TIME_END = "evt_".length + 10;

/** An id that sorts by the time of the event that caused it, and is the same whenever that event is applied. */
function derivedId(prefix: "con" | "cnv", eventId: string, ordinal: number): string {
  const tail = hash("sha256", `${prefix}${eventId}${ordinal}`).slice(0, 16).toUpperCase();
  return `${prefix}_${eventId.slice("evt_".length, TIME_END)}${tail}`;
}

/** One sighting's place in the log. */
export interface Moment {
  event: LoggedEvent;
  /** Among the event's sightings. */
  ordinal: number;
  /** False when a rebuild applies the event again. */
  isNew: boolean;
}

/** A rebuild that parts two people can find the sighting's id in use by the other. */
export function unusedId(prefix: "con" | "cnv", { event, ordinal }: Moment, taken: { id: string }[]): string {
  const id = derivedId(prefix, event.id, ordinal);
  return taken.some((other) => other.id === id) ? derivedId(prefix, event.id, -1 - ordinal) : id;
}

/** What a batch adds to a message's row. `write-changes.ts` joins it to the row by the same rules as here. */
export interface MessageChange {
  firstSeq: number;
  sentAt: number | null;
  certainty: number;
  hasFailed: boolean;
  conversationId: string | null;
  seqs: number[];
  copies: string[];
}

export type UsageCounter = "received" | "echoed" | Stage;

/** What a batch adds to one number's counts for one day. */
export interface Usage extends Record<UsageCounter, number> {
  /** UTC days since 1970. */
  day: number;
  phoneNumberId: string;
  wabaId: string | null;
}

/** What a part says about an outbound message, and the day and number in whose `usage.daily` that counts. */
export interface OutboundNote {
  wamid: string;
  outcome: Outcome;
  /** Who it was sent to. */
  claims: Claim[];
  seq: number;
  storedAt: number;
  phoneNumberId: string | null;
  wabaId: string | null;
}

/** What has to be written once a batch has been applied to `known`. */
export class Draft {
  readonly contacts = new Set<ContactState>();
  /** Those of `contacts` whose keys or search terms changed. */
  readonly reindexed = new Set<ContactState>();
  readonly removedKeys: { key: string; contactId: string }[] = [];
  readonly groups = new Map<string, GroupState>();
  readonly conversations = new Set<ConversationState>();
  readonly messages = new Map<string, MessageChange>();
  readonly usage = new Map<string, Usage>();
  readonly outbound: OutboundNote[] = [];
  readonly mergedContactIds: string[] = [];
  readonly mergedConversations = new Map<string, string>();
  readonly facts: Fact[] = [];

  constructor(readonly known: Known) {}

  /** Notes that a contact's ids or names have changed, and that `lostKeys` no longer lead to it. */
  reindex(contact: ContactState, lostKeys: string[] = []): void {
    this.removeKeys(contact, lostKeys);
    this.known.index(contact);
    this.contacts.add(contact);
    this.reindexed.add(contact);
  }

  /** For one that was merged into another. */
  removeContact(contact: ContactState): void {
    this.removeKeys(contact, keysOf(contact));
    this.contacts.delete(contact);
    this.mergedContactIds.push(contact.id);
  }

  private removeKeys(contact: ContactState, keys: string[]): void {
    this.known.unindex(contact, keys);
    for (const key of keys) this.removedKeys.push({ key, contactId: contact.id });
  }

  /** The id of the conversation that `id` has become. */
  survivorOf(id: string): string {
    const next = this.mergedConversations.get(id);
    return next === undefined ? id : this.survivorOf(next);
  }
}

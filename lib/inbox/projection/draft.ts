import type { LoggedEvent } from "@/lib/messages/logged-event";
import type { Fact } from "@/lib/whatsapp/fact";
import { idKeysOf } from "../claims";
import type { ContactState, ConversationState } from "../state";
import type { MessageChange } from "./note-message";
import type { Usage } from "./count-usage";

/** The part of the inbox that a batch of events can touch. */
export interface Known {
  contacts: ContactState[];
  conversations: ConversationState[];
}

/** One sighting's place in the log. */
export interface Moment {
  event: LoggedEvent;
  /** Among the event's sightings. */
  ordinal: number;
  /** False when a rebuild applies the event again. */
  isNew: boolean;
}

export function peerOf({ contactId, groupId }: Pick<ConversationState, "contactId" | "groupId">): string {
  return contactId ?? `group:${groupId}`;
}

/** The inbox in memory while a batch is applied, and what has to be written afterwards. */
export class Draft {
  readonly contactsByKey = new Map<string, ContactState>();
  readonly conversationsByPeer = new Map<string, ConversationState[]>();

  readonly contacts = new Set<ContactState>();
  /** Those of `contacts` whose keys or search terms changed. */
  readonly reindexed = new Set<ContactState>();
  readonly conversations = new Set<ConversationState>();
  readonly messages = new Map<string, MessageChange>();
  readonly usage = new Map<string, Usage>();
  readonly mergedContactIds: string[] = [];
  readonly mergedConversations = new Map<string, string>();
  readonly facts: Fact[] = [];

  constructor({ contacts, conversations }: Known) {
    for (const contact of contacts) this.index(contact);
    for (const conversation of conversations) this.conversationsOf(peerOf(conversation)).push(conversation);
  }

  index(contact: ContactState): void {
    for (const key of idKeysOf(contact.claims)) this.contactsByKey.set(key, contact);
  }

  conversationsOf(peer: string): ConversationState[] {
    const conversations = this.conversationsByPeer.get(peer) ?? [];
    this.conversationsByPeer.set(peer, conversations);
    return conversations;
  }

  /** The id of the conversation that `id` has become. */
  survivorOf(id: string): string {
    const next = this.mergedConversations.get(id);
    return next === undefined ? id : this.survivorOf(next);
  }
}

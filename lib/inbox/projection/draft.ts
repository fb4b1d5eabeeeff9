import type { LoggedEvent } from "@/lib/messages/logged-event";
import type { Fact } from "@/lib/whatsapp/fact";
import type { ContactState, ConversationState } from "../state";
import type { Known } from "./known";
import type { MessageChange } from "./note-message";
import type { Usage } from "./count-usage";

/** One sighting's place in the log. */
export interface Moment {
  event: LoggedEvent;
  /** Among the event's sightings. */
  ordinal: number;
  /** False when a rebuild applies the event again. */
  isNew: boolean;
}

/** What has to be written once a batch has been applied to `known`. */
export class Draft {
  readonly contacts = new Set<ContactState>();
  /** Those of `contacts` whose keys or search terms changed. */
  readonly reindexed = new Set<ContactState>();
  readonly conversations = new Set<ConversationState>();
  readonly messages = new Map<string, MessageChange>();
  readonly usage = new Map<string, Usage>();
  readonly mergedContactIds: string[] = [];
  readonly mergedConversations = new Map<string, string>();
  readonly facts: Fact[] = [];

  constructor(readonly known: Known) {}

  /** The id of the conversation that `id` has become. */
  survivorOf(id: string): string {
    const next = this.mergedConversations.get(id);
    return next === undefined ? id : this.survivorOf(next);
  }
}

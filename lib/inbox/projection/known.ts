import type { SqlRunner } from "@/lib/base/db/hot-sql";
import { idKeysOf, type Claim } from "../claims";
import type { ContactState, ConversationState } from "../state";
import { readKnown } from "./read-known";

export function peerOf({ contactId, groupId }: Pick<ConversationState, "contactId" | "groupId">): string {
  return contactId ?? `group:${groupId}`;
}

/** The part of a workspace's inbox that is in memory. A contact is here with all its keys and conversations, or not at all. */
export class Known {
  readonly contactsByKey = new Map<string, ContactState>();
  private readonly conversationsByPeer = new Map<string, ConversationState[]>();

  constructor(readonly workspaceId: string) {}

  get size(): number {
    return this.contactsByKey.size + this.conversationsByPeer.size;
  }

  index(contact: ContactState): void {
    for (const key of idKeysOf(contact.claims)) this.contactsByKey.set(key, contact);
  }

  conversationsOf(peer: string): ConversationState[] {
    let conversations = this.conversationsByPeer.get(peer);
    if (!conversations) this.conversationsByPeer.set(peer, (conversations = []));
    return conversations;
  }

  /** Reads whichever of these people and groups are not here yet. */
  async load(sql: SqlRunner, keys: Set<string>, groupIds: Set<string>): Promise<void> {
    const missingKeys = [...keys].filter((key) => !this.contactsByKey.has(key));
    const missingGroups = [...groupIds].filter(
      (groupId) => !this.conversationsByPeer.has(peerOf({ contactId: null, groupId })),
    );
    if (missingKeys.length + missingGroups.length === 0) return;
    const [found] = await sql.run(readKnown, this.workspaceId, missingKeys, missingGroups);
    for (const { id, createdAt, claims, mergedIds } of found?.contacts ?? [])
      this.index({ id, createdAt, claims: JSON.parse(claims) as Claim[], mergedIds });
    for (const conversation of found?.conversations ?? [])
      this.conversationsOf(peerOf(conversation)).push(conversation);
  }
}

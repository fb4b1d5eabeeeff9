import { SECOND } from "@/lib/base/clock";
import { milliseconds, type SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { keysToTry } from "@/lib/inbox/claims";
import type { ContactState, ConversationState, GroupState } from "@/lib/inbox/state";
import { idKeysOf, type Claim } from "../claims";

interface Row {
  contacts: (Omit<ContactState, "claims"> & { claims: string })[] | null;
  conversations: ConversationState[] | null;
  groups: GroupState[] | null;
}

/** The contacts that the keys lead to, the groups, and all their conversations. */
function readKnown(db: SqlRunner, workspaceId: string, keys: string[], groupIds: string[]): Promise<Row[]> {
  return db.$queryRaw`
    WITH wanted AS (
      SELECT ARRAY(
        SELECT contact_id FROM unnest(${keys}::text[]) given,
          LATERAL (SELECT contact_id FROM contact_keys WHERE workspace_id = ${workspaceId}::uuid AND key = given OFFSET 0) holder
      ) AS ids
    ),
    contact AS (
      SELECT id, ${milliseconds("created_at")} AS "createdAt", claims, merged_ids AS "mergedIds"
      FROM contacts WHERE id = ANY ((SELECT ids FROM wanted)::text[])
    ),
    found AS (
      SELECT * FROM conversations WHERE contact_id = ANY ((SELECT ids FROM wanted)::text[])
      UNION ALL
      SELECT * FROM conversations WHERE group_id = ANY (${groupIds}) AND workspace_id IS NOT DISTINCT FROM ${workspaceId}::uuid
    ),
    conversation AS (
      SELECT id, contact_id AS "contactId", group_id AS "groupId", phone_number_id AS "phoneNumberId", waba_id AS "wabaId",
        ${milliseconds("created_at")} AS "createdAt", ${milliseconds("last_message_at")} AS "lastMessageAt",
        ${milliseconds("last_inbound_at")} AS "lastInboundAt", ${milliseconds("warn_at")} AS "warnAt",
        is_resolved AS "isResolved", resolved_seq AS "resolvedSeq", merged_ids AS "mergedIds"
      FROM found
    ),
    named AS (
      SELECT id, subject, ${milliseconds("named_at")} AS "namedAt", seq FROM unnest(${groupIds}::text[]) given,
        LATERAL (SELECT * FROM groups WHERE workspace_id = ${workspaceId}::uuid AND id = given LIMIT 1) known
    )
    SELECT (SELECT json_agg(contact) FROM contact) AS contacts, (SELECT json_agg(conversation) FROM conversation) AS conversations,
      (SELECT json_agg(named) FROM named) AS groups`;
}

export function peerOf({ contactId, groupId }: Pick<ConversationState, "contactId" | "groupId">): string {
  return contactId ?? `group:${groupId}`;
}

/** The part of a workspace's inbox that is in memory. A contact is here with all its conversations, or not at all. */
export class Known {
  readonly groups = new Map<string, GroupState>();
  private readonly contactsByKey = new Map<string, ContactState[]>();
  /** A contact brings all its keys, but another holder of one is here only once that key has been read. */
  private readonly readKeys = new Set<string>();
  /** Also of those that were merged away, whose rows stay until the batch is written. */
  private readonly contactIds = new Set<string>();
  private readonly conversationsByPeer = new Map<string, ConversationState[]>();

  constructor(readonly workspaceId: string) {}

  get size(): number {
    return this.readKeys.size + this.conversationsByPeer.size;
  }

  index(contact: ContactState): void {
    this.contactIds.add(contact.id);
    for (const key of idKeysOf(contact.claims)) {
      const holders = this.contactsByKey.get(key) ?? [];
      if (!holders.includes(contact)) this.contactsByKey.set(key, [...holders, contact]);
    }
  }

  unindex(contact: ContactState, keys: string[]): void {
    for (const key of keys) {
      const holders = this.contactsByKey.get(key);
      if (holders)
        this.contactsByKey.set(
          key,
          holders.filter((holder) => holder !== contact),
        );
    }
  }

  /** Everyone who has, or once had, one of these ids. */
  holdersOf(claims: Pick<Claim, "kind" | "value">[]): ContactState[] {
    const holders: ContactState[] = [];
    for (const key of keysToTry(claims))
      for (const holder of this.contactsByKey.get(key) ?? [])
        if (!holders.includes(holder)) holders.push(holder);
    return holders;
  }

  conversationsOf(peer: string): ConversationState[] {
    let conversations = this.conversationsByPeer.get(peer);
    if (!conversations) this.conversationsByPeer.set(peer, (conversations = []));
    return conversations;
  }

  /** Reads whichever of these people and groups are not here yet. */
  async load(db: SqlRunner, keys: Iterable<string>, groupIds: Iterable<string> = []): Promise<void> {
    const missingKeys = [...keys].filter((key) => !this.readKeys.has(key));
    const missingGroups = [...groupIds].filter(
      (groupId) => !this.conversationsByPeer.has(peerOf({ contactId: null, groupId })),
    );
    if (missingKeys.length + missingGroups.length === 0) return;
    const [found] = await readKnown(db, this.workspaceId, missingKeys, missingGroups);
    for (const key of missingKeys) this.readKeys.add(key);
    for (const groupId of missingGroups) this.conversationsOf(peerOf({ contactId: null, groupId }));
    // What is here already may have changed since it was stored.
    for (const conversation of found?.conversations ?? [])
      if (!this.contactIds.has(conversation.contactId ?? ""))
        this.conversationsOf(peerOf(conversation)).push(conversation);
    for (const { id, createdAt, claims, mergedIds } of found?.contacts ?? [])
      if (!this.contactIds.has(id))
        this.index({ id, createdAt, claims: JSON.parse(claims) as Claim[], mergedIds });
    for (const group of found?.groups ?? []) this.groups.set(group.id, group);
  }
}

/** Long enough for the next batch of a busy workspace, and short so that an erased person soon leaves memory. */
const KEEP_MS = 3 * SECOND;
const MAX_KEPT_ENTRIES = 20_000;

interface Kept {
  known: Known;
  cursorVersion: string;
  expiry: NodeJS.Timeout;
}

function keptIn(services: Services): Map<string, Kept> {
  return services.shared("known to the inbox", () => new Map());
}

/**
 * What this process's last batch left in memory, unless anyone has written to the inbox since: each writer leaves a
 * new version of the cursor. It is given out once, so the changes of a batch that fails are never seen again.
 */
export function takeKnown(services: Services, workspaceId: string, cursorVersion: string): Known {
  const kept = keptIn(services).get(workspaceId);
  keptIn(services).delete(workspaceId);
  clearTimeout(kept?.expiry);
  return kept?.cursorVersion === cursorVersion ? kept.known : new Known(workspaceId);
}

/** Call it once the batch has committed. */
export function keepKnown(
  services: Services,
  workspaceId: string,
  known: Known,
  cursorVersion: string,
): void {
  const kept = keptIn(services);
  const entries = [...kept.values()].reduce((sum, other) => sum + other.known.size, known.size);
  if (entries > MAX_KEPT_ENTRIES) return;
  const expiry = setTimeout(() => kept.delete(workspaceId), KEEP_MS).unref();
  kept.set(workspaceId, { known, cursorVersion, expiry });
}

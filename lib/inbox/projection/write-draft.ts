import type { SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { termsOf, termsOfName } from "@/lib/inbox/search";
import { messageRowIds } from "@/lib/log/messages/message-id";
import { joinTwins, stemOf } from "@/lib/log/messages/twins";
import { keysOf } from "../claims";
import { countOutbound } from "./count-usage";
import type { Draft, MessageChange } from "./draft";
import {
  removeKeys,
  removeMerged,
  writeChanges,
  writeGroups,
  type ContactRow,
  type ConversationRow,
  type GroupRow,
  type MessageRow,
} from "./write-changes";

function listOrNull(texts: string[]): string | null {
  return texts.length === 0 ? null : JSON.stringify(texts);
}

function contactRows({ contacts, reindexed }: Draft): ContactRow[] {
  return [...contacts].map((contact) => ({
    id: contact.id,
    createdAt: contact.createdAt,
    oldestSeq: contact.claims.reduce((oldest, { seq }) => Math.min(oldest, seq), Infinity),
    claims: JSON.stringify(contact.claims),
    mergedIds: listOrNull(contact.mergedIds),
    terms: reindexed.has(contact) ? JSON.stringify(termsOf(contact.claims)) : null,
    keys: reindexed.has(contact) ? listOrNull(keysOf(contact)) : null,
  }));
}

function conversationRows({ conversations }: Draft): ConversationRow[] {
  return [...conversations].map((conversation) =>
    Object.assign({}, conversation, { mergedIds: listOrNull(conversation.mergedIds) }),
  );
}

/** By their keys. */
function messageRows({ vault }: Services, draft: Draft): Map<string, MessageRow> {
  const rowIdOf = messageRowIds(vault, draft.known.workspaceId);
  const rowOf = (key: string, change: MessageChange): MessageRow => ({
    id: rowIdOf(key),
    firstSeq: change.firstSeq,
    sentAt: change.sentAt,
    certainty: change.certainty,
    hasFailed: change.hasFailed,
    conversationId: change.conversationId && draft.survivorOf(change.conversationId),
    seqs: `{${change.seqs.join()}}`,
    copies: listOrNull(change.copies),
    stem: stemOf(draft.known.workspaceId, key),
    usageBucket: null,
  });
  return new Map([...draft.messages].map(([key, change]) => [key, rowOf(key, change)]));
}

function groupRows({ groups }: Draft): GroupRow[] {
  return [...groups.values()].map((group) => ({ ...group, terms: listOrNull(termsOfName(group.subject)) }));
}

/** Gives the stems of the messages that moved to another conversation. */
async function writeMerges(db: SqlRunner, draft: Draft): Promise<number[]> {
  if (draft.mergedContactIds.length === 0) return [];
  const moves = [...draft.mergedConversations.keys()].map((gone) => ({ gone, kept: draft.survivorOf(gone) }));
  return removeMerged(db, draft.known.workspaceId, draft.mergedContactIds, JSON.stringify(moves));
}

export async function writeDraft(services: Services, db: SqlRunner, draft: Draft): Promise<void> {
  const { workspaceId } = draft.known;
  const moved = await writeMerges(db, draft);
  if (draft.removedKeys.length > 0) await removeKeys(db, workspaceId, draft.removedKeys);
  if (draft.groups.size > 0) await writeGroups(db, workspaceId, groupRows(draft));
  const messagesByKey = messageRows(services, draft);
  const bucketIds = await countOutbound(db, draft, messagesByKey);
  const messages = [...messagesByKey.values()];
  for (const message of messages) message.usageBucket = bucketIds.get(message.id) ?? null;
  await writeChanges(db, workspaceId, {
    contacts: contactRows(draft),
    conversations: conversationRows(draft),
    messages,
    usage: [...draft.usage.values()],
  });
  const stems = [...moved, ...messages.flatMap(({ stem }) => stem ?? [])];
  if (stems.length > 0) await joinTwins(db, workspaceId, stems);
}

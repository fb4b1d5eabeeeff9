import type { SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { termsOf } from "@/lib/inbox/search";
import { messageRowIds } from "@/lib/log/messages/message-id";
import { keysOf } from "../claims";
import type { Draft } from "./draft";
import {
  removeMerged,
  writeChanges,
  type ContactRow,
  type ConversationRow,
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

function messageRows({ vault }: Services, draft: Draft): MessageRow[] {
  const rowIdOf = messageRowIds(vault, draft.known.workspaceId);
  return [...draft.messages].map(([key, change]) => ({
    id: rowIdOf(key),
    firstSeq: change.firstSeq,
    sentAt: change.sentAt,
    certainty: change.certainty,
    hasFailed: change.hasFailed,
    conversationId: change.conversationId && draft.survivorOf(change.conversationId),
    seqs: `{${change.seqs.join()}}`,
    copies: listOrNull(change.copies),
  }));
}

export async function writeDraft(services: Services, db: SqlRunner, draft: Draft): Promise<void> {
  const { workspaceId } = draft.known;
  if (draft.mergedContactIds.length > 0) {
    const moves = [...draft.mergedConversations.keys()].map((gone) => ({
      gone,
      kept: draft.survivorOf(gone),
    }));
    await removeMerged(db, workspaceId, draft.mergedContactIds, JSON.stringify(moves));
  }
  await writeChanges(db, workspaceId, {
    contacts: contactRows(draft),
    conversations: conversationRows(draft),
    messages: messageRows(services, draft),
    usage: [...draft.usage.values()],
  });
}

import type { SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { termsOf, termsOfName } from "@/lib/inbox/search";
import { addMarks } from "@/lib/inbox/usage/marks";
import { messageRowIds } from "@/lib/log/messages/message-id";
import { joinTwins, stemOf } from "@/lib/log/messages/twins";
import { keysOf } from "../claims";
import { addToDay, countOutbound } from "./count-usage";
import type { Draft } from "./draft";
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
    stem: stemOf(draft.known.workspaceId, key),
    usageBucket: null,
  }));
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

/** Counts the batch's outbound messages, and marks their rows. What the reports gain, `usage.daily` gains too. */
async function writeUsage(
  { vault }: Services,
  db: SqlRunner,
  draft: Draft,
  messages: MessageRow[],
): Promise<void> {
  const { gains, marks } = await countOutbound(vault, db, draft.known, draft.outbound);
  draft.outbound.forEach((note, index) => gains[index]?.forEach((stage) => addToDay(draft, note, stage)));
  const bucketIds = new Map(marks.map(({ messageId, bucketId }) => [messageId, bucketId]));
  for (const message of messages) message.usageBucket = bucketIds.get(message.id) ?? null;
  const written = new Set(messages.map(({ id }) => id));
  const ofTwins = marks.filter(({ messageId }) => !written.has(messageId));
  await addMarks(db, draft.known.workspaceId, ofTwins);
}

export async function writeDraft(services: Services, db: SqlRunner, draft: Draft): Promise<void> {
  const { workspaceId } = draft.known;
  const moved = await writeMerges(db, draft);
  if (draft.removedKeys.length > 0) await removeKeys(db, workspaceId, draft.removedKeys);
  if (draft.groups.size > 0) await writeGroups(db, workspaceId, groupRows(draft));
  const messages = messageRows(services, draft);
  await writeUsage(services, db, draft, messages);
  await writeChanges(db, workspaceId, {
    contacts: contactRows(draft),
    conversations: conversationRows(draft),
    messages,
    usage: [...draft.usage.values()],
  });
  const stems = [...moved, ...messages.flatMap(({ stem }) => stem ?? [])];
  if (stems.length > 0) await joinTwins(db, workspaceId, stems);
}

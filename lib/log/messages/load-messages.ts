import type { Transaction } from "@/lib/base/db/database";
import type { Message as MessageRow } from "@/lib/base/db/generated/client";
import { eventsAt } from "@/lib/log/store/read";
import { foldMessage, type MessageIds } from "./fold-message";
import { parseEvent } from "./logged-event";
import { toMessageId } from "./message-id";
import { partsOf, type Part } from "./parts";
import type { Message } from "./schemas";

export interface LoadedMessage {
  ids: MessageIds;
  parts: Part[];
}

/** Reads what the rows point at, by row id. A message whose events have all been erased is left out. */
export async function loadParts(
  db: Transaction,
  workspaceId: string,
  rows: MessageRow[],
): Promise<Map<string, LoadedMessage>> {
  if (rows.length === 0) return new Map();
  const events = await eventsAt(
    db,
    workspaceId,
    rows.flatMap(({ seqs }) => seqs.map(Number)),
  );
  const conversations = await db.conversation.findMany({
    where: {
      workspaceId,
      id: { in: [...new Set(rows.flatMap(({ conversationId }) => conversationId ?? []))] },
    },
    select: { id: true, contactId: true },
  });
  const partsBySeq = new Map(events.map((event) => [event.seq, partsOf(parseEvent(event))]));
  const contactIds = new Map<string | null, string | null>(
    conversations.map(({ id, contactId }) => [id, contactId]),
  );
  return new Map(
    rows.flatMap(({ id, conversationId, seqs, copies }): [string, LoadedMessage][] => {
      const parts = [
        ...seqs.flatMap((seq) => partsBySeq.get(Number(seq)) ?? []),
        ...copies.map((copy) => JSON.parse(copy) as Part),
      ];
      const ids = {
        id: toMessageId(id),
        conversation_id: conversationId,
        contact_id: contactIds.get(conversationId) ?? null,
      };
      return parts.length > 0 ? [[id, { ids, parts }]] : [];
    }),
  );
}

export async function loadMessages(
  db: Transaction,
  workspaceId: string,
  rows: MessageRow[],
): Promise<Message[]> {
  return [...(await loadParts(db, workspaceId, rows)).values()].map(({ ids, parts }) =>
    foldMessage(ids, parts),
  );
}

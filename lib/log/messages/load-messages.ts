import type { Transaction } from "@/lib/base/db/database";
import type { Message as MessageRow } from "@/lib/base/db/generated/client";
import { eventsAt } from "@/lib/log/store/read";
import { foldMessage, type MessageIds } from "./fold-message";
import { parseEvent } from "./logged-event";
import { toMessageId } from "./message-id";
import { partsOf, quotedBy, type Part } from "./parts";
import type { Message } from "./schemas";
import { readTwins, stemOf } from "./twins";

export interface LoadedMessage {
  ids: MessageIds;
  parts: Part[];
}

/** The parts of each message, from its rows. */
async function partsIn(db: Transaction, workspaceId: string, messages: MessageRow[][]): Promise<Part[][]> {
  const seqs = messages.flat().flatMap((row) => row.seqs.map(Number));
  const events = seqs.length === 0 ? [] : await eventsAt(db, workspaceId, seqs);
  const partsBySeq = new Map(events.map((event) => [event.seq, partsOf(parseEvent(event))]));
  return messages.map((rows) =>
    rows.flatMap((row) => [
      ...row.seqs.flatMap((seq) => partsBySeq.get(Number(seq)) ?? []),
      ...row.copies.map((copy) => JSON.parse(copy) as Part),
    ]),
  );
}

/** A reply can spell its target's wamid in the other way. It is given as the target shows it, so that the two can be matched. */
async function respellQuotes(db: Transaction, workspaceId: string, messages: LoadedMessage[]): Promise<void> {
  const replies = messages.flatMap(({ ids, parts }) => {
    const stem = stemOf(workspaceId, parts.map(({ item }) => quotedBy(item)).find(Boolean) ?? "");
    return stem === null ? [] : { ids, stem };
  });
  const twinsOf = await readTwins(
    db,
    workspaceId,
    replies.map(({ stem }) => stem),
  );
  const targets = replies.map(({ ids, stem }) => twinsOf(ids.conversation_id, stem).slice(0, 1));
  const quoted = await partsIn(db, workspaceId, targets);
  replies.forEach(({ ids }, index) => (ids.reply_to_wamid = quoted[index]?.[0]?.wamid));
}

/** Reads what the rows and their twins point at, by row id. A message whose events have all been erased is left out. */
export async function loadParts(
  db: Transaction,
  workspaceId: string,
  rows: MessageRow[],
): Promise<Map<string, LoadedMessage>> {
  if (rows.length === 0) return new Map();
  const twinsOf = await readTwins(
    db,
    workspaceId,
    rows.map(({ stem }) => stem),
  );
  const families = rows.map((row) => {
    const twins = twinsOf(row.conversationId, row.stem);
    return twins.length > 0 ? twins : [row];
  });
  const partsByRow = await partsIn(db, workspaceId, families);
  const conversations = await db.conversation.findMany({
    where: {
      workspaceId,
      id: { in: [...new Set(rows.flatMap(({ conversationId }) => conversationId ?? []))] },
    },
    select: { id: true, contactId: true },
  });
  const contactIds = new Map<string | null, string | null>(
    conversations.map(({ id, contactId }) => [id, contactId]),
  );
  const loaded = new Map(
    rows.flatMap(({ id, conversationId }, index): [string, LoadedMessage][] => {
      const parts = partsByRow[index] ?? [];
      const ids = {
        id: toMessageId(families[index]?.[0]?.id ?? id),
        conversation_id: conversationId,
        contact_id: contactIds.get(conversationId) ?? null,
      };
      return parts.length > 0 ? [[id, { ids, parts }]] : [];
    }),
  );
  await respellQuotes(db, workspaceId, [...loaded.values()]);
  return loaded;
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

import type { SqlRunner } from "@/lib/infra/db/hot-sql";
import type { Services } from "@/lib/infra/services";
import { readEvent } from "@/lib/messages/logged-event";
import { messageRowIds } from "@/lib/messages/message-id";
import type { Fact } from "@/lib/whatsapp/fact";
import { type Claim, idKeysOf, keysOf } from "../claims";
import { termsOf } from "../search-terms";
import type { BatchRow } from "../sql/read-batch";
import { readKnown } from "../sql/read-known";
import { removeMerged } from "../sql/remove-merged";
import { writeChanges } from "../sql/write-changes";
import type { Draft, Known } from "./draft";
import { type Entry, reduce } from "./reduce";
import { sightingsOf } from "./sightings";

export interface Batch {
  rows: BatchRow[];
  throughSeq: number;
  quietThrough: number;
}

async function loadKnown(sql: SqlRunner, workspaceId: string, entries: Entry[]): Promise<Known> {
  const keys = new Set<string>();
  const groupIds = new Set<string>();
  for (const { event, sightings } of entries) {
    for (const { claims } of sightings) for (const key of idKeysOf(claims)) keys.add(key);
    if (event.groupId !== null) groupIds.add(event.groupId);
  }
  if (keys.size + groupIds.size === 0) return { contacts: [], conversations: [] };
  const [known] = await sql.run(readKnown, workspaceId, [...keys], [...groupIds]);
  return {
    contacts: (known?.contacts ?? []).map((row) => ({ ...row, claims: JSON.parse(row.claims) as Claim[] })),
    conversations: known?.conversations ?? [],
  };
}

async function writeDraft(
  { vault }: Services,
  sql: SqlRunner,
  workspaceId: string,
  draft: Draft,
  throughSeq: number,
): Promise<void> {
  if (draft.mergedContactIds.length > 0) {
    const moves = [...draft.mergedConversations.keys()].map((gone) => ({
      gone,
      kept: draft.survivorOf(gone),
    }));
    await sql.run(removeMerged, workspaceId, draft.mergedContactIds, JSON.stringify(moves));
  }
  const contacts = [...draft.contacts].map((contact) => ({
    ...contact,
    claims: JSON.stringify(contact.claims),
    oldestSeq: contact.claims.reduce((oldest, { seq }) => Math.min(oldest, seq), Infinity),
    ...(draft.reindexed.has(contact) && { terms: termsOf(contact.claims), keys: keysOf(contact) }),
  }));
  const rowIdOf = messageRowIds(vault, workspaceId);
  const messages = [...draft.messages].map(([key, change]) => ({
    ...change,
    id: rowIdOf(key),
    conversationId: change.conversationId && draft.survivorOf(change.conversationId),
  }));
  await sql.run(
    writeChanges,
    workspaceId,
    throughSeq,
    JSON.stringify(contacts),
    JSON.stringify([...draft.conversations]),
    JSON.stringify(messages),
    JSON.stringify([...draft.usage.values()]),
  );
}

/** Applies a batch and moves the cursor, which the caller holds. Gives the events to raise. */
export async function applyBatch(
  services: Services,
  sql: SqlRunner,
  workspaceId: string,
  { rows, throughSeq, quietThrough }: Batch,
): Promise<Fact[]> {
  const entries = rows
    .filter(({ data }) => data !== null)
    .map((row) => {
      const event = readEvent(row);
      return { event, sightings: sightingsOf(event) };
    });
  const draft = reduce(await loadKnown(sql, workspaceId, entries), entries, quietThrough);
  await writeDraft(services, sql, workspaceId, draft, throughSeq);
  return draft.facts;
}

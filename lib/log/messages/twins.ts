import { hash } from "node:crypto";
import type { Transaction } from "@/lib/base/db/database";
import type { Message as MessageRow } from "@/lib/base/db/generated/client";
import type { SqlRunner } from "@/lib/base/db/sql";
import { decodeWamid } from "@/lib/whatsapp/wamid";

// A message has a row for each spelling of its wamid that has been seen, since its id is made from the wamid. Such
// twins have the same conversation and `stem`. Only one has a `sent_at`, and stands for them all in lists.

/** Null for a wamid that has one spelling. It has 52 bits, which is plenty within one conversation. */
export function stemOf(workspaceId: string, wamid: string): number | null {
  const decoded = decodeWamid(wamid);
  return decoded ? Number.parseInt(hash("sha256", workspaceId + decoded.stem).slice(0, 13), 16) : null;
}

export const CONTENT_CERTAINTY = 3;

/** Run it once rows with these stems have been written or moved. The row that has the content stands for its twins. */
export function joinTwins(db: SqlRunner, workspaceId: string, stems: number[]): Promise<unknown> {
  return db.$queryRaw`
    WITH family AS (
      SELECT array_agg(id ORDER BY certainty DESC, first_seq, id) AS ids, min(sent_at) AS sent_at, bool_or(has_failed) AS has_failed,
        conversation_id, count(*) FILTER (WHERE certainty = ${CONTENT_CERTAINTY}) AS contents
      FROM messages WHERE stem = ANY (${`{${stems.join()}}`}::text::bigint[]) AND workspace_id IS NOT DISTINCT FROM ${workspaceId}::uuid
      GROUP BY conversation_id, stem HAVING count(*) > 1 AND conversation_id IS NOT NULL
    ),
    twin AS MATERIALIZED (
      SELECT unnest(ids) AS id, ids[1] AS first_id, sent_at, has_failed FROM family
      -- In a group, two messages with one stem are two members'.
      WHERE contents < 2 OR (SELECT group_id IS NULL FROM conversations WHERE id = conversation_id)
    )
    UPDATE messages SET (sent_at, has_failed) = (
      SELECT CASE WHEN twin.id = first_id THEN twin.sent_at END, twin.has_failed FROM twin WHERE twin.id = messages.id)
    WHERE id = ANY (ARRAY(SELECT id FROM twin))`;
}

/** Gives a function for the rows of the message with a conversation and a stem, the one that stands for them first. */
export async function readTwins(
  db: Transaction,
  workspaceId: string,
  stems: (bigint | number | null)[],
): Promise<(conversationId: string | null, stem: bigint | number | null) => MessageRow[]> {
  const wanted = [...new Set(stems)].filter((stem) => stem !== null).map(Number);
  const rows =
    wanted.length === 0
      ? []
      : await db.message.findMany({
          where: { workspaceId, stem: { in: wanted }, conversationId: { not: null } },
          orderBy: [{ sentAt: { sort: "asc", nulls: "last" } }, { firstSeq: "asc" }, { id: "asc" }],
        });
  const families = new Map<string, MessageRow[]>();
  for (const row of rows) {
    const key = `${row.conversationId} ${row.stem}`;
    families.set(key, [...(families.get(key) ?? []), row]);
  }
  return (conversationId, stem) => {
    const family = families.get(`${conversationId} ${stem}`) ?? [];
    // Two that are both listed are two messages.
    return family[1]?.sentAt ? [] : family;
  };
}

import { sql, type SqlRunner } from "@/lib/base/db/sql";

interface Expiring {
  conversations: number;
  contacts: number;
}

/** Matches JSON's escapes. PostgreSQL refuses some, such as that of a NUL in a name, and no count needs them. */
const ESCAPE = String.raw`\\.`;

/**
 * What the inbox would lose with the events from `firstSeq` to just before `endSeq`, which were made `before` a time.
 * It reads no event: one message of each conversation that has been quiet since, and the contacts that the purge would review.
 */
export async function countExpiring(
  db: SqlRunner,
  workspaceId: string,
  { firstSeq, endSeq, before }: { firstSeq: number; endSeq: number; before: Date },
): Promise<Expiring> {
  if (firstSeq >= endSeq) return { conversations: 0, contacts: 0 };
  const expires = sql`BETWEEN ${firstSeq}::bigint AND ${endSeq - 1}::bigint`;
  const [counts] = await db.$queryRaw<[Expiring]>`
    SELECT (
      SELECT count(*)::int FROM conversations c
      WHERE workspace_id = ${workspaceId}::uuid AND is_resolved IN (FALSE, TRUE) AND active_at < ${before} AND (
        SELECT first_seq FROM messages WHERE conversation_id = c.id AND sent_at IS NOT NULL
        ORDER BY sent_at DESC, first_seq DESC LIMIT 1) ${expires}
    ) AS conversations, (
      SELECT count(*)::int FROM contacts
      WHERE workspace_id = ${workspaceId}::uuid AND review_seq < ${endSeq}::bigint AND (
        SELECT max(seq) FROM json_to_recordset(regexp_replace(claims, ${ESCAPE}, '', 'g')::json) AS claim(kind text, seq bigint)
        WHERE kind IN ('wa_id', 'user_id')) ${expires}
    ) AS contacts`;
  return counts;
}

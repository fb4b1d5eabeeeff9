import type { Transaction } from "@/lib/base/db/database";
import { holdSnapshots } from "@/lib/delivery/snapshots/snapshot-lock";
import { idKeysOf, isId } from "@/lib/inbox/claims";
import { lockInbox } from "@/lib/inbox/lock-inbox";
import { termsOf } from "@/lib/inbox/search";
import { contactState } from "@/lib/inbox/state";
import { deleteContacts } from "./erase-from-inbox";

interface Expired {
  workspaceId: string;
  firstSeq: number;
  lastSeq: number;
}

const CONTACTS_AT_ONCE = 1000;

/** A contact loses each id and name that no later event has given again, and goes with its last id. */
async function expireClaims(db: Transaction, { workspaceId, lastSeq }: Expired): Promise<number> {
  const rows = await db.contact.findMany({
    where: { workspaceId, reviewSeq: { lte: lastSeq } },
    take: CONTACTS_AT_ONCE,
  });
  if (rows.length === 0) return 0;
  const contacts = rows.map(contactState).map((contact) => ({
    ...contact,
    left: contact.claims.filter(({ seq }) => seq > lastSeq),
    lost: contact.claims.filter(({ seq }) => seq <= lastSeq),
  }));
  await deleteContacts(
    db,
    workspaceId,
    contacts.filter(({ left }) => !left.some(isId)),
  );
  await db.contactKey.deleteMany({
    where: { workspaceId, key: { in: contacts.flatMap(({ lost }) => idKeysOf(lost)) } },
  });
  const kept = contacts
    .filter(({ left }) => left.some(isId))
    .map(({ id, left }) => ({
      id,
      claims: JSON.stringify(left),
      terms: termsOf(left),
      seq: Math.min(...left.map(({ seq }) => seq)),
    }));
  await db.$executeRaw`
    UPDATE contacts SET claims = kept.claims, terms = array_to_tsvector(kept.terms), review_seq = kept.seq
    FROM json_to_recordset(${JSON.stringify(kept)}::json) AS kept(id text, claims text, terms text[], seq bigint)
    WHERE contacts.id = kept.id AND workspace_id = ${workspaceId}::uuid`;
  return rows.length;
}

/** Removes what the inbox and the snapshots have from expired events. A message goes with its first event. */
export async function expireInbox(db: Transaction, expired: Expired): Promise<void> {
  const { workspaceId, firstSeq, lastSeq } = expired;
  const { seq, furthest } = await lockInbox(db, workspaceId);
  await holdSnapshots(db, workspaceId);
  await db.snapshot.deleteMany({ where: { workspaceId, oldestSeq: { gte: firstSeq, lte: lastSeq } } });
  const messages = await db.$queryRaw<{ conversationId: string | null }[]>`
    DELETE FROM messages WHERE workspace_id = ${workspaceId}::uuid AND first_seq BETWEEN ${firstSeq}::bigint AND ${lastSeq}::bigint
    RETURNING conversation_id AS "conversationId"`;
  // During a rebuild, a conversation with no messages may only be waiting for them.
  if (seq === furthest) {
    await db.$executeRaw`
      DELETE FROM conversations c WHERE id = ANY (${messages.flatMap(({ conversationId }) => conversationId ?? [])}::text[])
        AND workspace_id = ${workspaceId}::uuid AND NOT EXISTS (SELECT FROM messages WHERE conversation_id = c.id)`;
  }
  while ((await expireClaims(db, expired)) === CONTACTS_AT_ONCE);
}

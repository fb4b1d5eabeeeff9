import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Conversation as ConversationRow } from "@/lib/base/db/generated/client";
import { inChunks } from "@/lib/base/db/sql";
import type { Vault } from "@/lib/base/vault";
import { idKeysOf, isId, keysOf, valuesOf } from "@/lib/inbox/claims";
import { lockInbox } from "@/lib/inbox/lock-inbox";
import { withFiles } from "@/lib/inbox/media/files";
import { removeKeys } from "@/lib/inbox/projection/write-changes";
import { termsOf } from "@/lib/inbox/search";
import { contactState, showConversations, type ContactState } from "@/lib/inbox/state";
import { settingMarksAside } from "@/lib/inbox/usage/marks";
import { loadMessages } from "@/lib/log/messages/load-messages";
import { messageRowIds } from "@/lib/log/messages/message-id";
import type { Trace } from "@/lib/log/store/search";
import { fromStoredText } from "@/lib/log/store/stored-event";
import { onlyPerson } from "@/lib/whatsapp/only-person";
import type { Person } from "./find-person";
import { ownWamid } from "./find-traces";
import type { ExportedList, Place } from "./place";

const CONTACTS_AT_ONCE = 1000;
const MESSAGES_AT_ONCE = 5000;
const EXPORTED_AT_ONCE = 200;

/** With their keys, their conversations and the messages in those. */
async function deleteContacts(db: Transaction, workspaceId: string, contacts: ContactState[]): Promise<void> {
  const ids = contacts.map(({ id }) => id);
  await db.$executeRaw`
    WITH gone AS (
      DELETE FROM conversations WHERE workspace_id = ${workspaceId}::uuid AND contact_id = ANY (${ids}::text[]) RETURNING id
    )
    DELETE FROM messages WHERE conversation_id = ANY (ARRAY(SELECT id FROM gone))`;
  await db.contactKey.deleteMany({
    where: { workspaceId, key: { in: contacts.flatMap(keysOf) }, contactId: { in: ids } },
  });
  await db.contact.deleteMany({ where: { workspaceId, id: { in: ids } } });
}

/** A contact loses each id and name that no later event has given again, and goes with its last id. */
async function expireClaims(db: Transaction, workspaceId: string, lastSeq: number): Promise<number> {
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
  const lostKeys = contacts.flatMap(({ id, lost }) => idKeysOf(lost).map((key) => ({ key, contactId: id })));
  await removeKeys(db, workspaceId, lostKeys);
  // A conversation that only a call kept open goes when its number last hears of the person.
  const unseen = contacts.flatMap(({ id, lost }) =>
    valuesOf(lost, "seen_by").map((number) => ({ id, number })),
  );
  await db.$executeRaw`
    DELETE FROM conversations c USING json_to_recordset(${JSON.stringify(unseen)}::json) AS unseen(id text, number text)
    WHERE c.contact_id = ANY (${unseen.map(({ id }) => id)}::text[]) AND c.contact_id = unseen.id AND c.phone_number_id = unseen.number
      AND c.workspace_id = ${workspaceId}::uuid AND NOT EXISTS (SELECT FROM messages WHERE conversation_id = c.id)`;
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

/** The ids of the rows of what the person wrote or was sent, in groups too, in batches. */
function* ownRowIds(vault: Vault, workspaceId: string, own: Trace[]): Generator<string[]> {
  const wamids = new Set(own.flatMap((trace) => fromStoredText(ownWamid(trace)) ?? []));
  for (const some of inChunks([...wamids], MESSAGES_AT_ONCE))
    yield some.map(messageRowIds(vault, workspaceId));
}

function conversationsOf({ db, workspaceId }: Context, { contacts }: Person): Promise<ConversationRow[]> {
  return db.conversation.findMany({
    where: { workspaceId, contactId: { in: contacts.map(({ id }) => id) } },
    orderBy: { id: "asc" },
  });
}

/** Oldest first. What they wrote in a group comes without the other members' reactions. */
const exportedMessages: ExportedList = async function* (context, { person, own, ids }) {
  const { db, vault, workspaceId } = context;
  const conversationIds = (await conversationsOf(context, person)).map(({ id }) => id);
  const written = own.filter(
    ({ groupId, wamid }) => groupId !== null && ids.has(fromStoredText(wamid) ?? ""),
  );
  const found = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM messages WHERE workspace_id IS NOT DISTINCT FROM ${workspaceId}::uuid AND sent_at IS NOT NULL
      AND (conversation_id = ANY (${conversationIds}::text[]) OR id = ANY (${[...ownRowIds(vault, workspaceId, written)].flat()}::uuid[]))
    ORDER BY sent_at, first_seq, id`;
  for (const some of inChunks(found, EXPORTED_AT_ONCE)) {
    const rows = await db.message.findMany({
      where: { workspaceId, id: { in: some.map(({ id }) => id) } },
      orderBy: [{ sentAt: "asc" }, { firstSeq: "asc" }, { id: "asc" }],
    });
    const messages = await withFiles(db, workspaceId, await loadMessages(db, workspaceId, rows));
    yield messages.map((message) =>
      message.group_id === null
        ? JSON.stringify(message)
        : onlyPerson(JSON.stringify(message), ids, new Set()),
    );
  }
};

export const inbox: Place = {
  holds: {
    contacts: ["claims", "terms"],
    contact_keys: ["key"],
    conversations: ["group_id"],
    groups: ["id", "subject", "terms"],
    messages: ["copies"],
  },

  /** Also removes what the person wrote in groups. */
  async forget(db, { vault, workspaceId, person, own }) {
    await deleteContacts(db, workspaceId, person.contacts);
    for (const rowIds of ownRowIds(vault, workspaceId, own)) {
      await db.$executeRaw`DELETE FROM messages WHERE id = ANY (${rowIds}::uuid[]) AND workspace_id IS NOT DISTINCT FROM ${workspaceId}::uuid`;
    }
  },

  /** A message goes with its first event, a conversation with its last message or call, and a subject with its group. */
  async expire(db, { workspaceId, seqs }) {
    const { seq, furthest } = await lockInbox(db, workspaceId);
    const messages = await db.$queryRaw<{ conversationId: string | null }[]>`
      WITH removed AS (
        DELETE FROM messages WHERE workspace_id = ${workspaceId}::uuid AND first_seq = ANY (${seqs}::bigint[]) RETURNING *
      ),
      marks AS (${settingMarksAside("removed")})
      SELECT conversation_id AS "conversationId" FROM removed`;
    // During a rebuild, a conversation with no messages may only be waiting for them.
    if (seq === furthest) {
      await db.$executeRaw`
        DELETE FROM conversations c WHERE id = ANY (${messages.flatMap(({ conversationId }) => conversationId ?? [])}::text[])
          AND workspace_id = ${workspaceId}::uuid AND NOT EXISTS (SELECT FROM messages WHERE conversation_id = c.id)
          AND (group_id IS NOT NULL OR (last_inbound_at > last_message_at) IS NOT TRUE)`;
      await db.$executeRaw`
        DELETE FROM groups g WHERE workspace_id = ${workspaceId}::uuid AND seq <= ${Math.max(...seqs)}::bigint
          AND NOT EXISTS (SELECT FROM conversations WHERE group_id = g.id AND workspace_id = g.workspace_id)`;
    }
    while ((await expireClaims(db, workspaceId, Math.max(...seqs))) === CONTACTS_AT_ONCE);
  },

  exports: {
    async *conversations(context, { person }) {
      const shown = await showConversations(
        context.db,
        context.workspaceId,
        await conversationsOf(context, person),
      );
      yield shown.map((conversation) => JSON.stringify(conversation));
    },
    messages: exportedMessages,
  },
};

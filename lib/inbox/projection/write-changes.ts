import { Columns } from "@/lib/base/db/columns";
import { raw, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import type { ConversationState, GroupState } from "@/lib/inbox/state";
import type { Usage } from "./draft";

/** A JSON list of strings. Most are empty, and those are null so that they need no parsing. */
type List = string | null;

export interface ContactRow {
  id: string;
  createdAt: number;
  oldestSeq: number;
  claims: string;
  mergedIds: List;
  /** Null keeps those that are stored. */
  terms: string | null;
  keys: List;
}

export interface ConversationRow extends Omit<ConversationState, "mergedIds"> {
  mergedIds: List;
}

export interface MessageRow {
  id: string;
  firstSeq: number;
  sentAt: number | null;
  certainty: number;
  hasFailed: boolean;
  conversationId: string | null;
  /** An array as PostgreSQL spells it. */
  seqs: string;
  copies: List;
  stem: number | null;
  /** Null keeps the one that is stored. */
  usageBucket: string | null;
}

export interface GroupRow extends GroupState {
  terms: List;
}

const CONTACTS = new Columns<ContactRow>({
  id: "text",
  createdAt: "int8",
  oldestSeq: "int8",
  claims: "text",
  mergedIds: "json",
  terms: "json",
  keys: "json",
});
const CONVERSATIONS = new Columns<ConversationRow>({
  id: "text",
  contactId: "text",
  groupId: "text",
  phoneNumberId: "text",
  wabaId: "text",
  createdAt: "int8",
  lastMessageAt: "int8",
  lastInboundAt: "int8",
  warnAt: "int8",
  isResolved: "boolean",
  resolvedSeq: "int8",
  mergedIds: "json",
});
const MESSAGES = new Columns<MessageRow>({
  id: "uuid",
  firstSeq: "int8",
  sentAt: "int8",
  certainty: "int8",
  hasFailed: "boolean",
  conversationId: "text",
  seqs: "text",
  copies: "json",
  stem: "int8",
  usageBucket: "uuid",
});
const GROUPS = new Columns<GroupRow>({
  id: "text",
  subject: "text",
  namedAt: "int8",
  seq: "int8",
  terms: "json",
});

const texts = (list: string, ifNull = "'{}'"): Sql =>
  raw(`CASE WHEN ${list} IS NULL THEN ${ifNull} ELSE ARRAY(SELECT json_array_elements_text(${list})) END`);
const time = (milliseconds: string): Sql => raw(`to_timestamp(${milliseconds}::float8 / 1000)`);

export interface Changes {
  contacts: ContactRow[];
  conversations: ConversationRow[];
  messages: MessageRow[];
  usage: Usage[];
}

/** Messages are only added to, so nothing of them but their bucket is read first. */
export function writeChanges(
  db: SqlRunner,
  workspaceId: string,
  { contacts, conversations, messages, usage }: Changes,
): Promise<unknown> {
  return db.$queryRaw`
    WITH contact AS ${CONTACTS.of(contacts)},
    written_contacts AS (
      INSERT INTO contacts AS held (workspace_id, id, created_at, review_seq, claims, merged_ids, terms)
      SELECT ${workspaceId}::uuid, id, ${time('"createdAt"')}, "oldestSeq", claims, ${texts('"mergedIds"')},
        array_to_tsvector(${texts("terms", "NULL")})
      FROM contact
      ON CONFLICT (id) DO UPDATE SET claims = excluded.claims, merged_ids = excluded.merged_ids,
        review_seq = least(held.review_seq, excluded.review_seq), terms = coalesce(excluded.terms, held.terms)
    ),
    written_keys AS (
      INSERT INTO contact_keys (workspace_id, key, contact_id) SELECT ${workspaceId}::uuid, json_array_elements_text(keys), id FROM contact
      ON CONFLICT DO NOTHING
    ),
    written_conversations AS (
      INSERT INTO conversations (workspace_id, id, contact_id, group_id, phone_number_id, waba_id, created_at, active_at,
        last_message_at, last_inbound_at, warn_at, is_resolved, resolved_seq, merged_ids)
      SELECT ${workspaceId}::uuid, id, "contactId", "groupId", "phoneNumberId", "wabaId", ${time('"createdAt"')},
        ${time('coalesce("lastMessageAt", "createdAt")')}, ${time('"lastMessageAt"')}, ${time('"lastInboundAt"')},
        ${time('"warnAt"')}, "isResolved", "resolvedSeq", ${texts('"mergedIds"')}
      FROM ${CONVERSATIONS.of(conversations)} conversation
      ON CONFLICT (id) DO UPDATE SET contact_id = excluded.contact_id, active_at = excluded.active_at,
        last_message_at = excluded.last_message_at, last_inbound_at = excluded.last_inbound_at, warn_at = excluded.warn_at,
        is_resolved = excluded.is_resolved, resolved_seq = excluded.resolved_seq, merged_ids = excluded.merged_ids
    ),
    written_messages AS (
      INSERT INTO messages AS held (workspace_id, id, first_seq, sent_at, certainty, has_failed, conversation_id, seqs, copies, stem, usage_bucket)
      SELECT ${workspaceId}::uuid, id, "firstSeq", ${time('"sentAt"')}, certainty, "hasFailed", "conversationId", seqs::bigint[], ${texts("copies")}, stem, "usageBucket"
      FROM ${MESSAGES.of(messages)} message
      ON CONFLICT (id) DO UPDATE SET seqs = held.seqs || excluded.seqs, copies = held.copies || excluded.copies,
        sent_at = least(held.sent_at, excluded.sent_at), has_failed = held.has_failed OR excluded.has_failed,
        certainty = greatest(held.certainty, excluded.certainty), usage_bucket = coalesce(excluded.usage_bucket, held.usage_bucket),
        conversation_id = CASE WHEN excluded.certainty > held.certainty THEN excluded.conversation_id ELSE held.conversation_id END
    ),
    written_usage AS (
      INSERT INTO usage_days AS held (workspace_id, day, phone_number_id, waba_id, received, echoed, sent, delivered, read, failed)
      SELECT ${workspaceId}::uuid, date '1970-01-01' + day, "phoneNumberId", "wabaId", received, echoed, sent, delivered, read, failed
      FROM json_to_recordset(${JSON.stringify(usage)}::json) AS usage(
        day int, "phoneNumberId" text, "wabaId" text, received int, echoed int, sent int, delivered int, read int, failed int)
      ON CONFLICT (workspace_id, day, phone_number_id) DO UPDATE SET received = held.received + excluded.received,
        echoed = held.echoed + excluded.echoed, sent = held.sent + excluded.sent, delivered = held.delivered + excluded.delivered,
        read = held.read + excluded.read, failed = held.failed + excluded.failed
    )
    SELECT`;
}

export function writeGroups(db: SqlRunner, workspaceId: string, groups: GroupRow[]): Promise<unknown> {
  return db.$queryRaw`
    INSERT INTO groups (workspace_id, id, subject, named_at, seq, terms)
    SELECT ${workspaceId}::uuid, id, subject, ${time('"namedAt"')}, seq, array_to_tsvector(${texts("terms")}) FROM ${GROUPS.of(groups)} named
    ON CONFLICT (workspace_id, id) DO UPDATE SET subject = excluded.subject, named_at = excluded.named_at, seq = excluded.seq, terms = excluded.terms`;
}

/** `moves` is a JSON list of `{gone, kept}` conversation ids. Gives the stems of the messages that moved. */
export async function removeMerged(
  db: SqlRunner,
  workspaceId: string,
  contactIds: string[],
  moves: string,
): Promise<number[]> {
  const moved = await db.$queryRaw<{ stem: number }[]>`
    WITH move AS (SELECT * FROM json_to_recordset(${moves}) AS move(gone text, kept text)),
    moved AS (
      UPDATE messages SET conversation_id = (SELECT kept FROM move WHERE gone = conversation_id)
      WHERE conversation_id = ANY (ARRAY(SELECT gone FROM move)) AND workspace_id IS NOT DISTINCT FROM ${workspaceId}::uuid
      RETURNING stem
    ),
    emptied AS (
      DELETE FROM conversations WHERE id = ANY (ARRAY(SELECT gone FROM move)) AND workspace_id IS NOT DISTINCT FROM ${workspaceId}::uuid
    ),
    removed AS (DELETE FROM contacts WHERE id = ANY (${contactIds}) AND workspace_id IS NOT DISTINCT FROM ${workspaceId}::uuid)
    SELECT stem::float8 FROM moved WHERE stem IS NOT NULL`;
  return moved.map(({ stem }) => stem);
}

export function removeKeys(
  db: SqlRunner,
  workspaceId: string,
  keys: { key: string; contactId: string }[],
): Promise<unknown> {
  return db.$queryRaw`
    DELETE FROM contact_keys WHERE ctid = ANY (ARRAY(
      SELECT (SELECT ctid FROM contact_keys WHERE workspace_id = ${workspaceId}::uuid AND key = gone.key AND contact_id = gone.contact_id)
      FROM unnest(${keys.map(({ key }) => key)}::text[], ${keys.map(({ contactId }) => contactId)}::text[]) gone(key, contact_id)))`;
}

import type { Context } from "@/lib/access/context";
import { Prisma, type Message as MessageRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { toPage } from "@/lib/base/pages";
import { keyOf } from "@/lib/inbox/claims";
import { withSurvivors } from "@/lib/inbox/contacts/read-contacts";
import { INBOX } from "@/lib/inbox/lock-inbox";
import { withFiles } from "@/lib/inbox/media/files";
import type { ListMessagesInput, MessagePage } from "@/lib/inbox/schemas";
import { appliedSeqOf } from "@/lib/log/follow/cursor";
import { loadMessages } from "@/lib/log/messages/load-messages";
import { messageRowIds, toRowId } from "@/lib/log/messages/message-id";
import type { Message } from "@/lib/log/messages/schemas";
import { stemOf } from "@/lib/log/messages/twins";
import { spellingsOf } from "@/lib/whatsapp/phone-spellings";
import { decodeWamid } from "@/lib/whatsapp/wamid";

const { sql, join } = Prisma;

/** Undefined when the list is not limited to some conversations. */
async function conversationIdsOf(
  { db, workspaceId }: Context,
  input: ListMessagesInput,
): Promise<string[] | undefined> {
  if (!input.contact_id && !input.conversation_id) return undefined;
  const conversations = await db.conversation.findMany({
    where: {
      workspaceId,
      id: input.conversation_id && { in: input.conversation_id },
      contactId: input.contact_id && { in: await withSurvivors(db, workspaceId, input.contact_id) },
    },
    select: { id: true },
  });
  return conversations.map(({ id }) => id);
}

/** The conversations of the person or group that a wamid is built on, among those of `rows`. */
async function conversationsMeant(
  { db, workspaceId }: Context,
  wamid: string,
  rows: MessageRow[],
): Promise<string[]> {
  const { personId, isInGroup } = decodeWamid(wamid) ?? {};
  const ids = rows.flatMap(({ conversationId }) => conversationId ?? []);
  if (isInGroup || !personId || ids.length === 0) return ids;
  const keys = [keyOf("user_id", personId), ...spellingsOf(personId).map((number) => keyOf("wa_id", number))];
  const holders = await db.contactKey.findMany({ where: { workspaceId, key: { in: keys } } });
  const conversations = await db.conversation.findMany({
    where: { workspaceId, id: { in: ids }, contactId: { in: holders.map(({ contactId }) => contactId) } },
  });
  return conversations.map(({ id }) => id);
}

/** The rows of the message that has this wamid, in any spelling. */
async function rowIdsOf(context: Context, wamid: string): Promise<string[]> {
  const { db, vault, workspaceId } = context;
  const id = messageRowIds(vault, workspaceId)(wamid);
  const stem = stemOf(workspaceId, wamid);
  if (stem === null) return [id];
  const rows = await db.message.findMany({ where: { workspaceId, stem } });
  const own = rows.find((row) => row.id === id);
  if (own?.sentAt) return [id];
  const meant = own ? [own.conversationId] : await conversationsMeant(context, wamid, rows);
  return rows.filter(({ conversationId }) => meant.includes(conversationId)).map((row) => row.id);
}

async function conditionsOf(
  context: Context,
  input: ListMessagesInput,
  isThread: boolean,
): Promise<Prisma.Sql> {
  const conditions = [sql`sent_at IS NOT NULL`];
  if (input.wamid) {
    const ids = await Promise.all(input.wamid.map((wamid) => rowIdsOf(context, wamid)));
    conditions.push(sql`id = ANY (${ids.flat()}::uuid[])`);
  }
  if (input.failed !== undefined) conditions.push(input.failed ? sql`has_failed` : sql`NOT has_failed`);
  if (input.cursor) {
    const [time, seq, id] = input.cursor.split("_");
    conditions.push(
      isThread
        ? sql`(sent_at, first_seq, id) < (to_timestamp(${time}::float8 / 1000), ${seq}::bigint, ${id}::uuid)`
        : sql`(first_seq, id) < (${seq}::bigint, ${id}::uuid)`,
    );
  }
  return join(conditions, " AND ");
}

/** Newest first: by Meta's time within conversations, and otherwise by arrival. */
export async function listMessages(context: Context, input: ListMessagesInput): Promise<MessagePage> {
  const { db, workspaceId } = context;
  // Read first, so that the list cannot be older.
  const [{ seq }] = await db.$queryRaw<
    [{ seq: number }]
  >`SELECT ${appliedSeqOf(sql`${workspaceId}::uuid`, INBOX)} AS seq`;
  const conversationIds = await conversationIdsOf(context, input);
  const conditions = await conditionsOf(context, input, conversationIds !== undefined);
  const take = input.limit + 1;
  const found = await db.$queryRaw<{ id: string }[]>(
    conversationIds
      ? sql`
        SELECT id FROM unnest(${conversationIds}::text[]) wanted, LATERAL (
          SELECT id, sent_at, first_seq FROM messages WHERE conversation_id = wanted AND ${conditions}
          ORDER BY sent_at DESC, first_seq DESC, id DESC LIMIT ${take}
        ) newest ORDER BY sent_at DESC, first_seq DESC, id DESC LIMIT ${take}`
      : sql`
        SELECT id FROM messages WHERE workspace_id = ${workspaceId}::uuid AND ${conditions}
        ORDER BY first_seq DESC, id DESC LIMIT ${take}`,
  );
  const rows = await db.message.findMany({
    where: { workspaceId, id: { in: found.map(({ id }) => id) } },
    orderBy: [
      ...(conversationIds ? [{ sentAt: "desc" as const }] : []),
      { firstSeq: "desc" },
      { id: "desc" },
    ],
  });
  const page = toPage(
    rows,
    input.limit,
    ({ sentAt, firstSeq, id }) => `${sentAt?.getTime()}_${firstSeq}_${id}`,
  );
  const data = await withFiles(db, workspaceId, await loadMessages(db, workspaceId, page.data));
  return { ...page, data, applied_seq: seq };
}

export async function getMessage({ db, workspaceId }: Context, id: string): Promise<Message> {
  const rowId = toRowId(id);
  const rows = rowId ? await db.message.findMany({ where: { workspaceId, id: rowId } }) : [];
  const [message] = await withFiles(db, workspaceId, await loadMessages(db, workspaceId, rows));
  if (!message) throw notFound("message");
  return message;
}

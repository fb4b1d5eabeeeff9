import type { Context } from "@/lib/access/context";
import { Prisma } from "@/lib/base/db/generated/client";
import { toPage, type Page } from "@/lib/base/pages";
import { withSurvivors } from "@/lib/inbox/contacts/read-contacts";
import { CONVERSATION_STATUSES, type Conversation, type ListConversationsInput } from "@/lib/inbox/schemas";
import { searchCondition } from "@/lib/inbox/search";
import { showConversations } from "@/lib/inbox/state";
import { loadMessages } from "@/lib/log/messages/load-messages";

const { sql, join } = Prisma;

/** SQL for the ids of the conversations whose contact or group a search means. */
function foundBy(workspaceId: string, typed: string): Prisma.Sql {
  const isMeant = sql`k.workspace_id = ${workspaceId}::uuid AND ${searchCondition(typed)}`;
  return sql`
    SELECT found.id FROM contacts k JOIN conversations found ON found.contact_id = k.id WHERE ${isMeant}
    UNION ALL SELECT found.id FROM groups k JOIN conversations found ON found.group_id = k.id WHERE ${isMeant}`;
}

/** SQL over `conversations c`. */
async function conditionsOf(
  { db, workspaceId }: Context,
  input: ListConversationsInput,
): Promise<Prisma.Sql> {
  const conditions = [sql`c.workspace_id = ${workspaceId}::uuid`];
  if (input.cursor) {
    const [time, id] = input.cursor.split(/_(?=cnv)/);
    conditions.push(sql`(c.active_at, c.id) < (to_timestamp(${time}::float8 / 1000)::timestamptz(3), ${id})`);
  }
  if (input.phone_number_id) conditions.push(sql`c.phone_number_id IN (${join(input.phone_number_id)})`);
  if (input.contact_id)
    conditions.push(sql`c.contact_id IN (${join(await withSurvivors(db, workspaceId, input.contact_id))})`);
  if (input.q !== undefined) conditions.push(sql`c.id IN (${foundBy(workspaceId, input.q)})`);
  return join(conditions, " AND ");
}

async function withLastMessages(
  { db, workspaceId }: Context,
  conversations: Conversation[],
): Promise<Conversation[]> {
  const latest = await db.$queryRaw<{ id: string }[]>`
    SELECT latest.id FROM unnest(${conversations.map(({ id }) => id)}::text[]) wanted, LATERAL (
      SELECT id FROM messages WHERE conversation_id = wanted AND sent_at IS NOT NULL
      ORDER BY sent_at DESC, first_seq DESC, id DESC LIMIT 1
    ) latest`;
  const rows = await db.message.findMany({ where: { workspaceId, id: { in: latest.map(({ id }) => id) } } });
  const messages = new Map(
    (await loadMessages(db, workspaceId, rows)).map((last) => [last.conversation_id, last]),
  );
  return conversations.map((each) => ({ ...each, last_message: messages.get(each.id) ?? null }));
}

/** The one with the latest message first. */
export async function listConversations(
  context: Context,
  input: ListConversationsInput,
): Promise<Page<Conversation>> {
  const { db, workspaceId } = context;
  const conditions = await conditionsOf(context, input);
  // The index holds open and resolved conversations apart, so each is read in its own order.
  const branches = [...new Set(input.status ?? CONVERSATION_STATUSES)].map(
    (status) => sql`(
      SELECT id FROM conversations c WHERE ${conditions} AND c.is_resolved = ${status === "resolved"}
      ORDER BY c.active_at DESC, c.id DESC LIMIT ${input.limit + 1})`,
  );
  const found = await db.$queryRaw<{ id: string }[]>`${join(branches, " UNION ALL ")}`;
  const rows = await db.conversation.findMany({
    where: { workspaceId, id: { in: found.map(({ id }) => id) } },
    orderBy: [{ activeAt: "desc" }, { id: "desc" }],
  });
  const page = toPage(rows, input.limit, ({ activeAt, id }) => `${activeAt.getTime()}_${id}`);
  const data = await showConversations(db, workspaceId, page.data);
  return { ...page, data: input.include_last_message ? await withLastMessages(context, data) : data };
}

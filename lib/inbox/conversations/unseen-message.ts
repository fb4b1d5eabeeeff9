import type { Transaction } from "@/lib/base/db/database";
import { Prisma } from "@/lib/base/db/generated/client";
import { valuesOf } from "@/lib/inbox/claims";
import { findContact } from "@/lib/inbox/contacts/read-contacts";
import type { Conversation } from "@/lib/inbox/schemas";
import { parseEvent } from "@/lib/log/messages/logged-event";
import { awaitsReply, partsOf } from "@/lib/log/messages/parts";
import { readEvents } from "@/lib/log/store/read";
import { toStoredText } from "@/lib/log/store/stored-event";
import { spellingsOf } from "@/lib/whatsapp/phone-spellings";

const { sql } = Prisma;
const PAGE = { limit: 20, maxBytes: 1024 * 1024 };

/** SQL over `events e` for those of the conversation's group or person, under any id that the person has had. */
async function isFromPeer(
  db: Transaction,
  workspaceId: string,
  { contact_id, group_id }: Conversation,
): Promise<Prisma.Sql> {
  if (contact_id === null) return sql`e.group_id = ${toStoredText(group_id ?? "")}`;
  const { claims } = await findContact(db, workspaceId, contact_id);
  const waIds = valuesOf(claims, "wa_id").flatMap(spellingsOf).map(toStoredText);
  const userIds = valuesOf(claims, "user_id").map(toStoredText);
  return sql`e.group_id IS NULL AND (e.wa_id = ANY (${waIds}::text[]) OR e.user_id = ANY (${userIds}::text[]))`;
}

/** SQL over `events e` for those of the conversation, without samples. */
export async function isInConversation(
  db: Transaction,
  workspaceId: string,
  conversation: Conversation,
): Promise<Prisma.Sql> {
  const number = conversation.phone_number_id;
  return sql`NOT e.is_test AND ${await isFromPeer(db, workspaceId, conversation)}
    AND e.phone_number_id IS NOT DISTINCT FROM ${number && toStoredText(number)}::text`;
}

/** Whether a message has come in after `seenSeq`. It asks the log, since the inbox may not have applied that message yet. */
export async function hasUnseenMessage(
  db: Transaction,
  workspaceId: string,
  conversation: Conversation,
  seenSeq: number,
): Promise<boolean> {
  const isInbound = sql`e.type = 'message.inbound' AND ${await isInConversation(db, workspaceId, conversation)}`;
  for (let after: number | undefined = seenSeq; after !== undefined;) {
    const where: Prisma.Sql = sql`e.seq > ${after}::bigint AND ${isInbound}`;
    const { events, more } = await readEvents(db, workspaceId, { where, ...PAGE });
    if (events.map(parseEvent).flatMap(partsOf).some(awaitsReply)) return true;
    after = more ? events.at(-1)?.seq : undefined;
  }
  return false;
}

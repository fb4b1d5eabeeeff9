import type { Transaction } from "@/lib/base/db/database";
import type { Conversation as ConversationRow } from "@/lib/base/db/generated/client";
import type { Conversation } from "./schemas";
import { contactState, conversationState, showConversation } from "./state";

export async function showConversations(
  db: Transaction,
  workspaceId: string,
  rows: ConversationRow[],
): Promise<Conversation[]> {
  const contacts = await db.contact.findMany({
    where: { workspaceId, id: { in: rows.flatMap(({ contactId }) => contactId ?? []) } },
  });
  const byId = new Map(contacts.map((row) => [row.id, contactState(row)]));
  return rows.map((row) => showConversation(conversationState(row), byId.get(row.contactId ?? "")));
}

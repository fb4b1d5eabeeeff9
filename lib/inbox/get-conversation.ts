import { notFound } from "@/lib/core/errors";
import type { Transaction } from "@/lib/infra/db/database";
import type { Conversation } from "./schemas";
import { showConversations } from "./show-conversations";

export async function getConversation(
  db: Transaction,
  workspaceId: string,
  id: string,
): Promise<Conversation> {
  const rows = await db.conversation.findMany({ where: { workspaceId, id } });
  const [conversation] = await showConversations(db, workspaceId, rows);
  if (!conversation) throw notFound("conversation");
  return conversation;
}

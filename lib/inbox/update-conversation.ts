import { recordAudit } from "@/lib/audit/record-audit";
import type { Context } from "@/lib/auth/context";
import { sqlOn } from "@/lib/infra/db/hot-sql";
import { raiseEvents } from "@/lib/ingest/raise-events";
import { getConversation } from "./get-conversation";
import { lockInbox } from "./lock-inbox";
import type { Conversation, ConversationStatus } from "./schemas";
import { conversationFact } from "./state";

export async function updateConversation(
  context: Context,
  id: string,
  status: ConversationStatus,
): Promise<Conversation> {
  const { db, workspaceId } = context;
  const { conversation, raised } = await db.$transaction(async (transaction) => {
    const { furthest } = await lockInbox(transaction, workspaceId);
    const before = await getConversation(transaction, workspaceId, id);
    if (before.status === status) return { conversation: before };

    const isResolved = status === "resolved";
    await transaction.conversation.update({
      where: { id, workspaceId },
      data: { isResolved, resolvedSeq: furthest },
    });
    await recordAudit(transaction, context, {
      action: isResolved ? "conversation.resolved" : "conversation.reopened",
      targetId: id,
    });
    const conversation = { ...before, status };
    const fact = conversationFact("updated", conversation, { status: before.status });
    return { conversation, raised: await raiseEvents(context, sqlOn(transaction), workspaceId, [fact]) };
  });
  raised?.wake();
  return conversation;
}

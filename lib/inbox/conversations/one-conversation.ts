import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import { notFound, PosternError } from "@/lib/base/errors";
import { lockInbox } from "@/lib/inbox/lock-inbox";
import type { Conversation, UpdateConversationInput } from "@/lib/inbox/schemas";
import { conversationFact, showConversations } from "@/lib/inbox/state";
import { raiseEvents } from "@/lib/ingest/commit/commit";
import type { AutomationMark } from "@/lib/log/messages/schemas";
import { hasUnseenMessage } from "./unseen-message";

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

export async function updateConversation(
  context: Context,
  id: string,
  { status, seen_seq }: UpdateConversationInput,
  automation?: AutomationMark,
): Promise<Conversation> {
  const { db, workspaceId } = context;
  const { conversation, raised } = await db.$transaction(async (transaction) => {
    const { furthest } = await lockInbox(transaction, workspaceId);
    const before = await getConversation(transaction, workspaceId, id);
    if (before.status === status) return { conversation: before };

    const isResolved = status === "resolved";
    if (
      isResolved &&
      seen_seq !== undefined &&
      (await hasUnseenMessage(transaction, workspaceId, before, seen_seq))
    ) {
      throw new PosternError(
        "conflict",
        "A new message has come in, so the conversation stays open. Read it, then resolve again.",
        { reason: "unseen_message" },
      );
    }
    await transaction.conversation.update({
      where: { id, workspaceId },
      data: { isResolved, resolvedSeq: furthest },
    });
    await recordAudit(transaction, context, {
      action: isResolved ? "conversation.resolved" : "conversation.reopened",
      targetId: id,
    });
    const conversation = { ...before, status };
    const fact = conversationFact("updated", conversation, { status: before.status }, automation);
    return { conversation, raised: await raiseEvents(context, transaction, workspaceId, [fact]) };
  });
  raised?.wake();
  return conversation;
}

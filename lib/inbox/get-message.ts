import type { Context } from "@/lib/auth/context";
import { notFound } from "@/lib/core/errors";
import { loadMessages } from "@/lib/messages/load-messages";
import { toRowId } from "@/lib/messages/message-id";
import type { Message } from "@/lib/messages/schemas";

export async function getMessage({ db, workspaceId }: Context, id: string): Promise<Message> {
  const rowId = toRowId(id);
  const rows = rowId ? await db.message.findMany({ where: { workspaceId, id: rowId } }) : [];
  const [message] = await loadMessages(db, workspaceId, rows);
  if (!message) throw notFound("message");
  return message;
}

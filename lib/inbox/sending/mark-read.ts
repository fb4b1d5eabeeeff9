import type { Context } from "@/lib/access/context";
import { PosternError } from "@/lib/base/errors";
import { successSchema } from "@/lib/base/graph/graph";
import { getMessage } from "@/lib/inbox/conversations/read-messages";
import { graphOf } from "@/lib/ingest/sources/graph-of-source";
import type { Identifiers } from "@/lib/whatsapp/fact";
import { findNumber, refuseIfDirect } from "@/lib/inbox/find-number";
import type { MarkedRead, MarkReadInput } from "./schemas";

/** Meta marks the conversation's earlier messages too. Nothing is stored, and doing it twice does no harm. */
export async function markReadAtMeta(
  context: Context,
  { phoneNumberId, wamid }: Pick<Identifiers, "phoneNumberId" | "wamid">,
  { typing_indicator }: MarkReadInput = {},
): Promise<void> {
  if (phoneNumberId === null || wamid === null)
    throw new PosternError(
      "conflict",
      "Meta gave this message no id or no number, so it cannot be marked read.",
    );
  const connection = await findNumber(context, phoneNumberId, "phone_number_id");
  refuseIfDirect(connection);
  await graphOf(context, connection.source).post([phoneNumberId, "messages"], successSchema, {
    messaging_product: "whatsapp",
    status: "read",
    message_id: wamid,
    ...(typing_indicator && { typing_indicator: { type: "text" } }),
  });
}

export async function markRead(context: Context, id: string, input: MarkReadInput): Promise<MarkedRead> {
  const message = await getMessage(context, id);
  if (message.direction !== "inbound")
    throw new PosternError("conflict", "Only a message that you received can be marked read.", {
      reason: "not_inbound",
    });
  await markReadAtMeta(context, { phoneNumberId: message.phone_number_id, wamid: message.wamid }, input);
  return { id: message.id, read: true };
}

import { recordAudit } from "@/lib/audit/record-audit";
import { notFound } from "@/lib/core/errors";
import type { Deleted } from "@/lib/core/output";
import type { Context } from "../context";

export function withdrawInvitation(context: Context, id: string): Promise<Deleted> {
  const where = { id, workspaceId: context.workspaceId };
  return context.db.$transaction(async (transaction) => {
    const invitation = await transaction.invitation.findUnique({ where });
    const { count } = await transaction.invitation.deleteMany({ where });
    if (!invitation || count === 0) throw notFound("invitation");
    await recordAudit(transaction, context, {
      action: "invitation.withdrawn",
      targetId: id,
      details: { email: invitation.email },
    });
    return { id, deleted: true };
  });
}

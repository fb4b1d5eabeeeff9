import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Role } from "@/lib/access/permissions";
import type { Transaction } from "@/lib/base/db/database";
import type { Services } from "@/lib/base/process/services";

/** Gives the new member's context. */
export async function addMember(
  transaction: Transaction,
  services: Services,
  user: { id: string; email: string },
  { workspaceId, role }: { workspaceId: string; role: Role },
): Promise<Context> {
  const context: Context = {
    ...services,
    workspaceId,
    actor: { type: "user", id: user.id, name: user.email, role },
  };
  await transaction.membership.create({
    data: { workspaceId, userId: user.id, role, createdAt: services.clock.now() },
  });
  await recordAudit(transaction, context, {
    action: "member.joined",
    targetId: user.id,
    details: { email: user.email, role },
  });
  return context;
}

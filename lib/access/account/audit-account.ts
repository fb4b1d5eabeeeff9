import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Actor } from "@/lib/access/permissions";
import type { Transaction } from "@/lib/base/db/database";
import type { Services } from "@/lib/base/process/services";

/** A change to an account concerns every workspace that it opens. The actor is the person unless given. */
export async function auditAccount(
  transaction: Transaction,
  { clock }: Pick<Services, "clock">,
  { userId, action, actor }: { userId: string; action: string; actor?: Actor },
): Promise<void> {
  const memberships = await transaction.membership.findMany({ where: { userId }, include: { user: true } });
  for (const { workspaceId, role, user } of memberships) {
    await recordAudit(
      transaction,
      { clock, workspaceId, actor: actor ?? { type: "user", id: userId, name: user.email, role } },
      { action, targetId: userId, details: { email: user.email } },
    );
  }
}

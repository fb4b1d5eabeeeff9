import type { Context } from "@/lib/access/context";
import type { Actor } from "@/lib/access/permissions";
import type { Transaction } from "@/lib/base/db/database";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";

export interface Change {
  /** `<thing>.<what happened>`, such as `endpoint.paused`. */
  action: string;
  targetId: string;
  /** Never a secret or a message's content. */
  details?: Record<string, string | number | boolean | null | string[]>;
}

/** Call it in the transaction that makes the change, so that neither exists without the other. */
export async function recordAudit(
  transaction: Transaction,
  { workspaceId, actor, clock }: Pick<Context, "workspaceId" | "actor" | "clock">,
  { action, targetId, details = {} }: Change,
): Promise<void> {
  const now = clock.now();
  await transaction.auditEntry.create({
    data: {
      id: newId("aud", now),
      workspaceId,
      actorType: actor.type,
      actorId: actor.id,
      actorName: actor.name,
      action,
      targetId,
      details,
      createdAt: now,
    },
  });
}

/** A change to an account concerns every workspace that the person belongs to. The actor is the person unless given. */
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

import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import { newId } from "@/lib/base/ids";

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

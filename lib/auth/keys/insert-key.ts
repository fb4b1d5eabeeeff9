import { recordAudit } from "@/lib/audit/record-audit";
import { newId } from "@/lib/core/ids";
import type { Transaction } from "@/lib/infra/db/database";
import type { ApiKey } from "@/lib/infra/db/generated/client";
import type { Context } from "../context";
import { hashToken } from "../hash-token";
import type { KeyScope } from "../permissions";

export async function insertKey(
  transaction: Transaction,
  context: Context,
  { name, scope, key }: { name: string; scope: KeyScope; key: string },
): Promise<ApiKey> {
  const now = context.clock.now();
  const created = await transaction.apiKey.create({
    data: {
      id: newId("key", now),
      workspaceId: context.workspaceId,
      name,
      scope,
      hash: hashToken(key),
      hint: key.slice(-4),
      createdBy: context.actor.name,
      createdAt: now,
    },
  });
  await recordAudit(transaction, context, {
    action: "api_key.created",
    targetId: created.id,
    details: { name, scope },
  });
  return created;
}

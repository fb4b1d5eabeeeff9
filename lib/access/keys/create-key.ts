import { randomBytes } from "node:crypto";
import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { hashToken } from "@/lib/access/hash-token";
import type { KeyScope } from "@/lib/access/permissions";
import type { Transaction } from "@/lib/base/db/database";
import type { ApiKey } from "@/lib/base/db/generated/client";
import { newId } from "@/lib/base/ids";
import { showKey } from "./list-keys";
import type { CreateKeyInput, NewApiKey } from "./schemas";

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

export async function createKey(context: Context, input: CreateKeyInput): Promise<NewApiKey> {
  // The prefix lets a secret scanner know it, and hex lets a double click select it whole.
  const key = `postern_${input.scope}_${randomBytes(24).toString("hex")}`;
  const created = await context.db.$transaction((transaction) =>
    insertKey(transaction, context, { ...input, key }),
  );
  return { ...showKey(created), key };
}

import { randomBytes } from "node:crypto";
import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { KeyScope } from "@/lib/access/permissions";
import { hashToken } from "@/lib/access/tokens";
import type { Transaction } from "@/lib/base/db/database";
import type { ApiKey as KeyRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { isoOrNull } from "@/lib/base/output";
import { toPage, type Page, type PageQuery } from "@/lib/base/pages";
import type { ApiKey, CreateKeyInput, NewApiKey } from "./schemas";

function showKey({ id, name, scope, hint, createdBy, createdAt, lastUsedAt, revokedAt }: KeyRow): ApiKey {
  return {
    id,
    name,
    scope,
    hint,
    created_by: createdBy,
    created_at: createdAt.toISOString(),
    last_used_at: isoOrNull(lastUsedAt),
    revoked_at: isoOrNull(revokedAt),
  };
}

export async function listKeys(
  { db, workspaceId }: Context,
  { limit, cursor }: PageQuery,
): Promise<Page<ApiKey>> {
  const keys = await db.apiKey.findMany({
    where: { workspaceId, id: { lt: cursor } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(keys.map(showKey), limit, ({ id }) => id);
}

export async function insertKey(
  transaction: Transaction,
  context: Context,
  { name, scope, key }: { name: string; scope: KeyScope; key: string },
): Promise<KeyRow> {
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

export function revokeKey(context: Context, id: string): Promise<ApiKey> {
  const { db, clock, workspaceId } = context;
  return db.$transaction(async (transaction) => {
    const { count } = await transaction.apiKey.updateMany({
      where: { id, workspaceId, revokedAt: null },
      data: { revokedAt: clock.now() },
    });
    const key = await transaction.apiKey.findUnique({ where: { id, workspaceId } });
    if (!key) throw notFound("API key");
    if (count > 0) {
      await recordAudit(transaction, context, {
        action: "api_key.revoked",
        targetId: id,
        details: { name: key.name },
      });
    }
    return showKey(key);
  });
}

import { isoOrNull } from "@/lib/core/output";
import { type Page, type PageQuery, toPage } from "@/lib/core/pages";
import type { ApiKey as KeyRow } from "@/lib/infra/db/generated/client";
import type { Context } from "../context";
import type { ApiKey } from "./schemas";

export function showKey({
  id,
  name,
  scope,
  hint,
  createdBy,
  createdAt,
  lastUsedAt,
  revokedAt,
}: KeyRow): ApiKey {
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

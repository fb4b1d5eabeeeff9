import type { Context } from "@/lib/access/context";
import type { ApiKey as KeyRow } from "@/lib/base/db/generated/client";
import { isoOrNull } from "@/lib/base/output";
import { toPage, type Page, type PageQuery } from "@/lib/base/pages";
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

import type { Context } from "@/lib/access/context";
import { idBoundAt } from "@/lib/base/ids";
import { toPage, type Page } from "@/lib/base/pages";
import type { AuditEntry, ListAuditInput } from "./schemas";

export async function listAudit(
  { db, workspaceId }: Context,
  query: ListAuditInput,
): Promise<Page<AuditEntry>> {
  const { limit, cursor, from, to } = query;
  const entries = await db.auditEntry.findMany({
    where: {
      workspaceId,
      id: { gte: from && idBoundAt("aud", from), lt: to && idBoundAt("aud", to) },
      AND: { id: { lt: cursor } },
      actorId: { in: query.actor_id },
      targetId: { in: query.target_id },
      OR: query.action?.map((action) => ({
        action: action.endsWith("*")
          ? { startsWith: action.slice(0, -1).replace(/[\\%_]/g, "\\$&") }
          : action,
      })),
    },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(
    entries.map((entry) => ({
      id: entry.id,
      action: entry.action,
      actor: { type: entry.actorType, id: entry.actorId, name: entry.actorName },
      target_id: entry.targetId,
      details: entry.details as AuditEntry["details"],
      created_at: entry.createdAt.toISOString(),
    })),
    limit,
    ({ id }) => id,
  );
}

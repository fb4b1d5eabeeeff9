import type { Context } from "@/lib/access/context";
import { sql, type Sql } from "@/lib/base/db/sql";
import { idBoundAt } from "@/lib/base/ids";
import { toPage, type Page, type PageQuery } from "@/lib/base/pages";
import type { AuditActor, AuditEntry, ListAuditInput } from "./schemas";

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

/** Steps through the index from one actor to the next, so it reads one entry for each. */
export async function listAuditActors(
  { db, clock, workspaceId }: Context,
  { limit, cursor }: PageQuery,
): Promise<Page<AuditActor>> {
  const latestWhere = (condition: Sql): Sql => sql`(
    SELECT actor_type, actor_id, actor_name FROM audit_entries
    WHERE workspace_id = ${workspaceId}::uuid AND ${condition} ORDER BY actor_id DESC, id DESC LIMIT 1)`;
  const actors = await db.$queryRaw<AuditActor[]>`
    WITH RECURSIVE actor AS (
      ${latestWhere(cursor ? sql`actor_id < ${cursor}` : sql`actor_id IS NOT NULL`)}
      UNION ALL SELECT next.* FROM actor, LATERAL ${latestWhere(sql`actor_id < actor.actor_id`)} next
    )
    SELECT actor_type AS type, actor_id AS id, actor_name AS name,
      EXISTS (SELECT FROM memberships WHERE workspace_id IN (w.id, w.parent_id) AND user_id = actor_id)
        OR EXISTS (SELECT FROM api_keys WHERE workspace_id IN (w.id, w.parent_id) AND id = actor_id AND revoked_at IS NULL)
        OR EXISTS (SELECT FROM logins WHERE portal_link_id = actor_id AND expires_at > ${clock.now()}) AS has_access
    FROM actor, workspaces w WHERE w.id = ${workspaceId}::uuid ORDER BY actor_id DESC LIMIT ${limit + 1}`;
  return toPage(actors, limit, ({ id }) => id);
}

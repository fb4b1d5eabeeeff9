import type { Context } from "@/lib/access/context";
import { Prisma } from "@/lib/base/db/generated/client";
import { matchesEventType } from "@/lib/whatsapp/subscriptions";
import type { DeliveryFilters } from "./schemas";

const { sql, join } = Prisma;

/** Those that the index by type leaves out. */
const COMMON_TYPES = ["message.status", "message.inbound"];

export interface Search {
  filters: DeliveryFilters;
  /** All the conditions, as SQL over `deliveries d`. */
  where: Prisma.Sql;
  /** The conditions on the id alone, for any column that holds one. */
  bounds(id: Prisma.Sql): Prisma.Sql;
  count: number;
}

/** Whether the filters rely on the indexes by endpoint and by status, which leave out pending deliveries. */
export function needsBacklog({
  endpoint_id,
  status,
  event_id,
  replay_id,
  event_type,
}: DeliveryFilters): boolean {
  const hasRareType = event_type && !COMMON_TYPES.some((type) => matchesEventType(event_type, type));
  return Boolean(endpoint_id ?? status) && !event_id && !replay_id && !hasRareType;
}

function notPending({ workspaceId }: Context, { filters, where, count }: Search): Prisma.Sql | undefined {
  const statuses = filters.status?.filter((status) => status !== "pending");
  if (statuses?.length === 0) return undefined;
  return sql`(
    SELECT id FROM deliveries d
    WHERE workspace_id = ${workspaceId}::uuid AND ${where}
      AND ${statuses ? sql`status IN (${join(statuses)})` : sql`status <> 'pending'`}
    ORDER BY id DESC LIMIT ${count}
  )`;
}

async function pending(
  { db, workspaceId }: Context,
  { filters, where, bounds, count }: Search,
): Promise<Prisma.Sql | undefined> {
  if (filters.status?.includes("pending") === false || filters.http_status) return undefined;
  // Given by value, so that the planner knows how much of the backlog is theirs.
  const endpoints = await db.endpoint.findMany({
    where: { workspaceId, id: filters.endpoint_id && { in: filters.endpoint_id } },
    select: { id: true },
  });
  if (endpoints.length === 0) return undefined;
  return sql`(
    SELECT b.delivery_id FROM backlog b, LATERAL (
      SELECT * FROM deliveries WHERE workspace_id = ${workspaceId}::uuid AND id = b.delivery_id LIMIT 1
    ) d
    WHERE b.endpoint_id IN (${join(endpoints.map(({ id }) => id))}) AND b.attempt_count = 0
      AND ${filters.is_replay === undefined ? sql`TRUE` : sql`b.is_replay = ${filters.is_replay}`}
      AND ${bounds(sql`b.delivery_id`)} AND ${where}
    ORDER BY b.delivery_id DESC LIMIT ${count}
  )`;
}

/** SQL for an array of ids, among which are the newest `count` that match. */
export async function newestIds(context: Context, search: Search): Promise<Prisma.Sql> {
  const parts = [notPending(context, search), await pending(context, search)].filter(
    (part) => part !== undefined,
  );
  return parts.length === 0 ? sql`'{}'::text[]` : sql`ARRAY(${join(parts, " UNION ALL ")})`;
}

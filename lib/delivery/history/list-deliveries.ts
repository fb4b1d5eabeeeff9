import type { Context } from "@/lib/access/context";
import { Prisma } from "@/lib/base/db/generated/client";
import { idBoundAt } from "@/lib/base/ids";
import { toPage, type Page } from "@/lib/base/pages";
import { typeCondition } from "@/lib/log/events/type-condition";
import { needsBacklog, newestIds } from "./newest-ids";
import type { Delivery, DeliveryFilters, ListDeliveriesInput } from "./schemas";
import { showDeliveries } from "./show-deliveries";

const { sql, join } = Prisma;

async function eventCondition({ db, workspaceId }: Context, eventIds: string[]): Promise<Prisma.Sql> {
  const events = await db.event.findMany({
    where: { workspaceId, id: { in: eventIds } },
    select: { seq: true },
  });
  return events.length === 0 ? sql`FALSE` : sql`d.event_seq IN (${join(events.map(({ seq }) => seq))})`;
}

async function deliveryConditions(context: Context, filters: DeliveryFilters): Promise<Prisma.Sql[]> {
  return [
    filters.endpoint_id && sql`d.endpoint_id IN (${join(filters.endpoint_id)})`,
    filters.event_id && (await eventCondition(context, filters.event_id)),
    filters.replay_id && sql`d.replay_id IN (${join(filters.replay_id)})`,
    filters.status && sql`d.status IN (${join(filters.status)})`,
    filters.event_type && typeCondition(sql`d.event_type`, filters.event_type),
    filters.http_status && sql`d.last_http_status IN (${join(filters.http_status)})`,
    filters.is_replay === undefined ? undefined : sql`d.is_replay = ${filters.is_replay}`,
  ].filter((condition) => condition !== undefined);
}

function idBounds(id: Prisma.Sql, { from, to }: DeliveryFilters, cursor: string | undefined): Prisma.Sql {
  const bounds = [
    cursor ? sql`${id} < ${cursor}` : sql`TRUE`,
    from && sql`${id} >= ${idBoundAt("dlv", from)}`,
    to && sql`${id} < ${idBoundAt("dlv", to)}`,
  ];
  return join(
    bounds.filter((bound) => bound !== undefined),
    " AND ",
  );
}

export async function listDeliveries(
  context: Context,
  { limit, cursor, ...filters }: ListDeliveriesInput,
): Promise<Page<Delivery>> {
  const bounds = (id: Prisma.Sql): Prisma.Sql => idBounds(id, filters, cursor);
  const where = join([bounds(sql`d.id`), ...(await deliveryConditions(context, filters))], " AND ");
  const narrowed = needsBacklog(filters)
    ? sql`d.id = ANY (${await newestIds(context, { filters, where, bounds, count: limit + 1 })})`
    : where;
  return toPage(await showDeliveries(context, narrowed, limit + 1), limit, ({ id }) => id);
}

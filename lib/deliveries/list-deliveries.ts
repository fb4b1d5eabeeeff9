import type { Context } from "@/lib/auth/context";
import { idBoundAt } from "@/lib/core/ids";
import { type Page, toPage } from "@/lib/core/pages";
import { typeCondition } from "@/lib/events/type-condition";
import { Prisma } from "@/lib/infra/db/generated/client";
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
    filters.from && sql`d.id >= ${idBoundAt("dlv", filters.from)}`,
    filters.to && sql`d.id < ${idBoundAt("dlv", filters.to)}`,
  ].filter((condition) => condition !== undefined);
}

export async function listDeliveries(
  context: Context,
  { limit, cursor, ...filters }: ListDeliveriesInput,
): Promise<Page<Delivery>> {
  const conditions = [
    cursor ? sql`d.id < ${cursor}` : sql`TRUE`,
    ...(await deliveryConditions(context, filters)),
  ];
  return toPage(await showDeliveries(context, join(conditions, " AND "), limit + 1), limit, ({ id }) => id);
}

import type { Context } from "@/lib/access/context";
import type { Transaction } from "@/lib/base/db/database";
import type { Automation as AutomationRow } from "@/lib/base/db/generated/client";
import { notFound } from "@/lib/base/errors";
import { showLabels } from "@/lib/base/labels";
import { toPage, type Page } from "@/lib/base/pages";
import { toRule } from "./rules";
import type { Automation, ListAutomationsInput } from "./schemas";

export function showAutomation(row: AutomationRow): Automation {
  const { hours, actions } = toRule(row);
  return {
    id: row.id,
    name: row.name,
    enabled: row.enabledAfterSeq !== null,
    event_types: row.eventTypes,
    filter: row.filter === null ? null : (JSON.parse(row.filter) as Automation["filter"]),
    hours,
    cooldown_minutes: row.cooldownMinutes,
    actions,
    ...showLabels(row),
    created_at: row.createdAt.toISOString(),
    updated_at: row.updatedAt.toISOString(),
  };
}

export async function findAutomation(
  db: Transaction,
  workspaceId: string,
  id: string,
): Promise<AutomationRow> {
  const row = await db.automation.findFirst({ where: { workspaceId, id } });
  if (!row) throw notFound("automation");
  return row;
}

export async function getAutomation({ db, workspaceId }: Context, id: string): Promise<Automation> {
  return showAutomation(await findAutomation(db, workspaceId, id));
}

export async function listAutomations(
  { db, workspaceId }: Context,
  { limit, cursor, external_id }: ListAutomationsInput,
): Promise<Page<Automation>> {
  const rows = await db.automation.findMany({
    where: { workspaceId, id: { lt: cursor }, externalId: external_id && { in: external_id } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(rows.map(showAutomation), limit, ({ id }) => id);
}

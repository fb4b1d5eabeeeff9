import type { Automation as AutomationRow } from "@/lib/base/db/generated/client";
import type { SqlRunner } from "@/lib/base/db/sql";
import type { Subscription } from "@/lib/delivery/matching/subscription";
import type { Hours } from "./opening-hours";
import type { Action } from "./schemas";

/** An automation as it is run. It takes events as an endpoint does, so that the one matcher serves both. */
export interface Rule extends Subscription {
  name: string;
  hours: Hours | null;
  cooldownMinutes: number;
  actions: Action[];
  enabledAfterSeq: number | null;
}

export type RuleColumns = Pick<
  AutomationRow,
  "eventTypes" | "filter" | "hours" | "cooldownMinutes" | "actions"
>;
type RuleRow = RuleColumns & Pick<AutomationRow, "id" | "name" | "enabledAfterSeq">;

export function toRule(row: RuleRow): Rule {
  return {
    ...row,
    format: "whabuzz",
    phoneNumberIds: [],
    hours: row.hours === null ? null : (JSON.parse(row.hours) as Hours),
    actions: JSON.parse(row.actions) as Action[],
    enabledAfterSeq: row.enabledAfterSeq === null ? null : Number(row.enabledAfterSeq),
  };
}

export function isEnabledFor({ enabledAfterSeq }: Rule, seq: number): boolean {
  return enabledAfterSeq !== null && seq > enabledAfterSeq;
}

/** Oldest first, which is the order in which they run. */
export async function enabledRules(db: SqlRunner, workspaceId: string): Promise<Rule[]> {
  const rows = await db.$queryRaw<RuleRow[]>`
    SELECT id, name, event_types AS "eventTypes", filter, hours, cooldown_minutes AS "cooldownMinutes", actions,
      enabled_after_seq AS "enabledAfterSeq"
    FROM automations WHERE workspace_id = ${workspaceId}::uuid AND enabled_after_seq IS NOT NULL ORDER BY id`;
  return rows.map(toRule);
}

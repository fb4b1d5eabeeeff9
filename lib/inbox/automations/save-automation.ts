import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { lockWorkspace } from "@/lib/access/lock-workspace";
import { refuseIfChanged } from "@/lib/base/changed-elsewhere";
import type { Transaction } from "@/lib/base/db/database";
import type { Automation as AutomationRow } from "@/lib/base/db/generated/client";
import { PosternError, type FieldProblem } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { labelColumns, refuseTakenExternalId } from "@/lib/base/labels";
import type { Deleted } from "@/lib/base/output";
import { filterText } from "@/lib/delivery/endpoints/delivery-options";
import { startFollowing, stopFollowing } from "@/lib/log/follow/cursor";
import { automationsFollower } from "./follower";
import { findAutomation, showAutomation } from "./read-automations";
import type { RuleColumns } from "./rules";
import {
  createAutomationSchema,
  DEFAULT_COOLDOWN_MINUTES,
  type Automation,
  type CreateAutomationInput,
  type UpdateAutomationInput,
} from "./schemas";

const MAX_AUTOMATIONS = 100;

export const DEFAULT_COLUMNS: RuleColumns = {
  eventTypes: [],
  filter: null,
  hours: null,
  cooldownMinutes: DEFAULT_COOLDOWN_MINUTES,
  actions: "[]",
};

/** What the input leaves out stays as it was, and null is a field's default. */
export function ruleColumns(before: RuleColumns, input: Partial<CreateAutomationInput>): RuleColumns {
  const { event_types: types, filter, hours, cooldown_minutes: cooldown, actions } = input;
  return {
    eventTypes: types ? [...new Set(types)] : before.eventTypes,
    filter: filter === undefined ? before.filter : (filterText(filter) ?? null),
    hours: hours === undefined ? before.hours : hours && JSON.stringify(hours),
    cooldownMinutes: cooldown === undefined ? before.cooldownMinutes : (cooldown ?? DEFAULT_COOLDOWN_MINUTES),
    actions: actions ? JSON.stringify(actions) : before.actions,
  };
}

/** So that one refusal names every bad field: no schema can judge a filter. */
export async function filterProblemsIn(_: Context, body: unknown): Promise<FieldProblem[]> {
  try {
    filterText(createAutomationSchema.shape.filter.safeParse(Object(body).filter).data);
    return [];
  } catch (error) {
    if (!(error instanceof PosternError)) throw error;
    return error.details.fields as FieldProblem[];
  }
}

/** A workspace's log is followed only while it has an enabled automation. */
async function stopIfNoneEnabled(transaction: Transaction, workspaceId: string): Promise<void> {
  if ((await transaction.automation.count({ where: { workspaceId, enabledAfterSeq: { not: null } } })) === 0)
    await stopFollowing(transaction, { workspaceId, follower: automationsFollower.name });
}

/** The last step of a save, since it may lock the log's head. */
async function setEnabled(
  transaction: Transaction,
  row: AutomationRow,
  enabled: boolean,
): Promise<Automation> {
  const { id, workspaceId } = row;
  const lastSeq = enabled
    ? await startFollowing(transaction, { workspaceId, follower: automationsFollower.name })
    : null;
  const saved = await transaction.automation.update({
    where: { id, workspaceId },
    data: { enabledAfterSeq: enabled ? (row.enabledAfterSeq ?? lastSeq) : null },
  });
  if (!enabled) await stopIfNoneEnabled(transaction, workspaceId);
  return showAutomation(saved);
}

export async function createAutomation(context: Context, input: CreateAutomationInput): Promise<Automation> {
  const { db, clock, workspaceId } = context;
  const { name, enabled = true } = input;
  const columns = { name, ...ruleColumns(DEFAULT_COLUMNS, input), ...labelColumns(input) };
  return db.$transaction(async (transaction) => {
    await lockWorkspace(transaction, workspaceId);
    if ((await transaction.automation.count({ where: { workspaceId } })) >= MAX_AUTOMATIONS)
      throw new PosternError(
        "limit_reached",
        `A workspace has at most ${MAX_AUTOMATIONS} automations. Delete one first.`,
      );
    const now = clock.now();
    const row = await transaction.automation
      .create({ data: { id: newId("aut", now), workspaceId, ...columns, createdAt: now, updatedAt: now } })
      .catch(refuseTakenExternalId("automation"));
    await recordAudit(transaction, context, {
      action: "automation.created",
      targetId: row.id,
      details: { name, enabled },
    });
    return setEnabled(transaction, row, enabled);
  });
}

export async function updateAutomation(
  context: Context,
  id: string,
  { expected, ...input }: UpdateAutomationInput,
): Promise<Automation> {
  const { db, clock, workspaceId } = context;
  return db.$transaction(async (transaction) => {
    await lockWorkspace(transaction, workspaceId);
    const before = await findAutomation(transaction, workspaceId, id);
    const shown = showAutomation(before);
    refuseIfChanged(shown, expected, input);
    const row = await transaction.automation
      .update({
        where: { id, workspaceId },
        data: {
          name: input.name,
          ...ruleColumns(before, input),
          ...labelColumns(input),
          updatedAt: clock.now(),
        },
      })
      .catch(refuseTakenExternalId("automation"));
    const { enabled = shown.enabled } = input;
    await recordAudit(transaction, context, {
      action: `automation.${enabled === shown.enabled ? "updated" : enabled ? "enabled" : "disabled"}`,
      targetId: id,
      details: { name: row.name, fields: Object.keys(input) },
    });
    return setEnabled(transaction, row, enabled);
  });
}

/** Its runs stay, as history and for the limit on a conversation's replies. */
export async function deleteAutomation(context: Context, id: string): Promise<Deleted> {
  const { db, workspaceId } = context;
  await db.$transaction(async (transaction) => {
    await lockWorkspace(transaction, workspaceId);
    const { name } = await findAutomation(transaction, workspaceId, id);
    await transaction.automation.delete({ where: { id, workspaceId } });
    await recordAudit(transaction, context, {
      action: "automation.deleted",
      targetId: id,
      details: { name },
    });
    await stopIfNoneEnabled(transaction, workspaceId);
  });
  return { id, deleted: true };
}

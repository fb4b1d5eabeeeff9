import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { getSettings } from "./get-settings";
import type { Settings, UpdateSettingsInput } from "./schemas";

export async function updateSettings(context: Context, input: UpdateSettingsInput): Promise<Settings> {
  const { db, workspaceId } = context;
  const alertEmails = input.alert_emails && [...new Set(input.alert_emails)];
  await db.$transaction(async (transaction) => {
    await transaction.workspace.update({
      where: { id: workspaceId },
      data: { retentionDays: input.retention_days, alertEmails },
    });
    await recordAudit(transaction, context, {
      action: "settings.updated",
      targetId: workspaceId,
      details: { ...input, ...(alertEmails && { alert_emails: alertEmails }) },
    });
  });
  return getSettings(context);
}

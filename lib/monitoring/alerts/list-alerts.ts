import type { Context } from "@/lib/access/context";
import type { Alert as AlertRow, Mail } from "@/lib/base/db/generated/client";
import { isoOrNull } from "@/lib/base/output";
import { toPage, type Page } from "@/lib/base/pages";
import { consoleUrl } from "./record-alert";
import type { Alert, AlertKind, ListAlertsInput } from "./schemas";

export function showAlert({ config }: Context, { mail, ...alert }: AlertRow & { mail: Mail | null }): Alert {
  return {
    id: alert.id,
    kind: alert.kind as AlertKind,
    subject_id: alert.subjectId,
    count: alert.count,
    title: alert.title,
    summary: alert.summary,
    url: consoleUrl(config, alert.workspaceId, alert.link),
    mail: mail && {
      state: mail.state,
      recipients: mail.recipients,
      attempt_count: mail.attemptCount,
      last_error: mail.lastError,
      finished_at: isoOrNull(mail.finishedAt),
    },
    created_at: alert.createdAt.toISOString(),
  };
}

export async function listAlerts(
  context: Context,
  { limit, cursor, kind }: ListAlertsInput,
): Promise<Page<Alert>> {
  const alerts = await context.db.alert.findMany({
    where: { workspaceId: context.workspaceId, id: { lt: cursor }, kind: { in: kind } },
    include: { mail: true },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(
    alerts.map((alert) => showAlert(context, alert)),
    limit,
    ({ id }) => id,
  );
}

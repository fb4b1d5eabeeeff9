import { alertSchema, KIND_TRAITS, type Alert, type AlertKind } from "@/lib/base/alerting/schemas";
import type { Settings } from "@/lib/base/config/settings";
import type { Alert as AlertRow, Mail } from "@/lib/base/db/generated/client";
import { isoOrNull } from "@/lib/base/output";
import type { Services } from "@/lib/base/process/services";

export function consoleUrl({ publicUrl }: Settings, workspaceId: string, path: string): string {
  const url = new URL(path, publicUrl);
  url.searchParams.set("workspace", workspaceId);
  return url.href;
}

export function showAlert(
  { config }: Pick<Services, "config">,
  { mail, ...alert }: AlertRow & { mail: Mail | null },
): Alert {
  const kind = alert.kind as AlertKind;
  const { severity, byHand = false } = KIND_TRAITS[kind];
  return {
    id: alert.id,
    workspace_id: alert.workspaceId,
    kind,
    severity,
    status: alert.resolvedAt ? "resolved" : "open",
    follows: alert.followsId,
    subject_id: alert.subjectId,
    count: alert.count,
    times_opened: alert.timesOpened,
    title: alert.title,
    summary: alert.summary,
    remedy: alert.remedy,
    facts: alertSchema.shape.facts.parse(alert.facts),
    url: consoleUrl(config, alert.workspaceId, alert.link),
    url_label: alert.action,
    can_resolve: byHand && alert.resolvedAt === null,
    mail: mail && {
      state: mail.state,
      // An error can name the addresses too.
      recipients: alert.mailedParent ? [] : mail.recipients,
      attempt_count: mail.attemptCount,
      last_error: alert.mailedParent ? null : mail.lastError,
      finished_at: isoOrNull(mail.finishedAt),
    },
    created_at: alert.createdAt.toISOString(),
    resolved_at: isoOrNull(alert.resolvedAt),
  };
}

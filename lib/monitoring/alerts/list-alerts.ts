import type { Context } from "@/lib/access/context";
import { after, DAY } from "@/lib/base/clock";
import type { Alert as AlertRow, Mail } from "@/lib/base/db/generated/client";
import { isoOrNull } from "@/lib/base/output";
import { toPage, type Page } from "@/lib/base/pages";
import type { Services } from "@/lib/base/process/services";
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

const KEPT_MS = 90 * DAY;

/** A topic with an episode stays while its subject does, or a condition that still lasts would be told again. */
export async function purgeAlerts({ db, clock }: Services): Promise<void> {
  const cutoff = after(clock.now(), -KEPT_MS);
  await db.alert.deleteMany({ where: { createdAt: { lt: cutoff } } });
  await db.mail.deleteMany({ where: { finishedAt: { lt: cutoff } } });
  await db.$executeRaw`
    DELETE FROM alert_topics WHERE untold = 0 AND quiet_until < ${cutoff}
      AND (episode IS NULL OR subject_id NOT IN (SELECT id::text FROM endpoints UNION ALL SELECT id FROM sources))`;
  await db.$executeRaw`DELETE FROM worker_heartbeats WHERE beat_at < now() - interval '1 day'`;
}

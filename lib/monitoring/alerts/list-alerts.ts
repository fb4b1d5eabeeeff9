import type { Context } from "@/lib/access/context";
import type { Alert } from "@/lib/base/alerting/schemas";
import { after, DAY } from "@/lib/base/clock";
import { toPage, type Page } from "@/lib/base/pages";
import type { Services } from "@/lib/base/process/services";
import type { ListAlertsInput } from "./schemas";
import { showAlert } from "./show-alert";

export async function listAlerts(
  context: Context,
  { limit, cursor, kind, status = [] }: ListAlertsInput,
): Promise<Page<Alert>> {
  const [open, resolved] = [status.includes("open"), status.includes("resolved")];
  const resolvedAt = open === resolved ? undefined : open ? null : { not: null };
  const alerts = await context.db.alert.findMany({
    where: { workspaceId: context.workspaceId, id: { lt: cursor }, kind: { in: kind }, resolvedAt },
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

/** What is open stays, however old. */
export async function purgeAlerts({ db, clock, config }: Services): Promise<void> {
  const cutoff = after(clock.now(), -KEPT_MS);
  await db.alert.deleteMany({ where: { resolvedAt: { lt: cutoff } } });
  await db.channelMessage.deleteMany({
    where: { createdAt: { lt: cutoff }, awaitsResolve: false, state: { not: "waiting" } },
  });
  await db.recentSends.deleteMany({
    where: { updatedAt: { lt: after(clock.now(), -config.alertWindowMs) } },
  });
  await db.mail.deleteMany({ where: { finishedAt: { lt: cutoff } } });
  await db.$executeRaw`
    DELETE FROM alert_topics WHERE untold = 0 AND NOT is_open AND NOT has_turned AND greatest(quiet_until, as_of) < ${cutoff}`;
  await db.$executeRaw`DELETE FROM worker_heartbeats WHERE beat_at < now() - interval '1 day'`;
}

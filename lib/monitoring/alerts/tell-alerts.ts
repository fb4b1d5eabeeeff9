import { originOf, type Finding } from "@/lib/base/alerting/raise-alert";
import { after } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Services } from "@/lib/base/process/services";
import { readTotals } from "@/lib/monitoring/stats/read-totals";
import { endpointNotice, isAboutEndpoint, otherNotice, type EndpointFacts } from "./notices";
import { recordAlert } from "./record-alert";

const NAME_LENGTH = 60;

async function endpointFacts(
  transaction: Transaction,
  workspaceId: string,
  id: string,
): Promise<EndpointFacts> {
  const endpoint = await transaction.endpoint.findUnique({ where: { id, workspaceId } });
  const totals = (await readTotals(transaction, workspaceId)).find(({ endpointId }) => endpointId === id);
  const counts = totals?.counts ?? {};
  const name = endpoint ? endpoint.description || new URL(endpoint.url).host : "a deleted endpoint";
  return {
    name: name.length > NAME_LENGTH ? `${name.slice(0, NAME_LENGTH).toWellFormed()}…` : name,
    origin: endpoint && originOf(endpoint.url),
    waiting: (counts["live:waiting"] ?? 0) + (counts["replay:waiting"] ?? 0),
    unresolved: counts.unresolved ?? 0,
    lastFailure: totals?.lastFailure ?? null,
  };
}

async function tell(
  transaction: Transaction,
  services: Services,
  key: { workspaceId: string; kind: string; subjectId: string },
): Promise<void> {
  const { workspaceId, kind, subjectId } = key;
  const now = services.clock.now();
  const [topic] = await transaction.$queryRaw<{ count: number; finding: Finding }[]>`
    SELECT untold AS count, facts AS finding FROM alert_topics
    WHERE workspace_id = ${workspaceId}::uuid AND kind = ${kind} AND subject_id = ${subjectId} AND untold > 0 AND quiet_until <= ${now}
    FOR UPDATE SKIP LOCKED`;
  if (!topic) return;
  const { count, finding } = topic;
  const notice = isAboutEndpoint(finding)
    ? endpointNotice(finding, count, await endpointFacts(transaction, workspaceId, subjectId))
    : otherNotice(finding, count);
  await recordAlert(
    transaction,
    services,
    { workspaceId, kind, subjectId: subjectId || null, count },
    notice,
  );
  await transaction.alertTopic.updateMany({
    where: key,
    data: { untold: 0, quietUntil: after(now, services.config.alertWindowMs) },
  });
}

/** Turns what has been raised into mail: at most one for each subject and kind in a window. */
export async function tellAlerts(services: Services): Promise<void> {
  const { db, clock, log } = services;
  const due = await db.alertTopic.findMany({
    where: { untold: { gt: 0 }, quietUntil: { lte: clock.now() } },
    select: { workspaceId: true, kind: true, subjectId: true },
  });
  for (const key of due) {
    await db
      .$transaction((transaction) => tell(transaction, services, key))
      .catch((err: unknown) => log.error({ err, kind: key.kind }, "An alert could not be written"));
  }
}

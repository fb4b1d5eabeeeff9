import { raiseAlert, type Raising } from "@/lib/base/alerting/raise-alert";
import { after, DAY, MINUTE } from "@/lib/base/clock";
import { exclusively, type Transaction } from "@/lib/base/db/database";
import type { Source } from "@/lib/base/db/generated/client";
import type { Services } from "@/lib/base/process/services";
import { clocksBehind } from "@/lib/monitoring/clock/clock-status";
import { SIGNATURE_FAILURES_TO_ALERT } from "./schemas";

async function openCircuits(transaction: Transaction, openedBy: Date): Promise<Raising[]> {
  const endpoints = await transaction.endpoint.findMany({
    where: { status: "active", circuitOpenedAt: { lte: openedBy } },
    select: { id: true, workspaceId: true, circuitOpenedAt: true },
  });
  return endpoints.map(({ id, workspaceId, circuitOpenedAt }) => {
    const openedAt = (circuitOpenedAt ?? openedBy).toISOString();
    return { kind: "circuit_open", workspaceId, subjectId: id, openedAt, episode: openedAt };
  });
}

/** Only a circuit whose opening was told has a recovery to tell. */
function closedCircuits(transaction: Transaction): Promise<Raising[]> {
  return transaction.$queryRaw`
    UPDATE alert_topics topic SET episode = NULL FROM endpoints
    WHERE topic.kind = 'circuit_open' AND topic.episode IS NOT NULL AND topic.untold = 0
      AND topic.workspace_id = endpoints.workspace_id AND topic.subject_id = endpoints.id::text AND circuit_opened_at IS NULL
    RETURNING 'circuit_closed' AS kind, topic.workspace_id AS "workspaceId", topic.subject_id AS "subjectId"`;
}

function troublesOf(source: Source, now: Date): Raising[] {
  const about = { workspaceId: source.workspaceId, subjectId: source.id, sourceName: source.name };
  const lastGood = source.lastEventAt ?? source.createdAt;
  const since = lastGood.toISOString();
  const failures = Number(source.signatureFailuresInARow);
  const { lastSignatureFailureAt, silenceAlertMinutes: allowedMinutes } = source;
  const troubles: Raising[] = [];
  if (failures >= SIGNATURE_FAILURES_TO_ALERT && lastSignatureFailureAt) {
    // Meta gives up after seven days, so this one is told again each day that it goes on.
    const day = Math.floor((lastSignatureFailureAt.getTime() - lastGood.getTime()) / DAY);
    troubles.push({ ...about, kind: "signatures_failing", failures, episode: `${since} day ${day}` });
  }
  if (allowedMinutes !== null && after(lastGood, allowedMinutes * MINUTE) < now)
    troubles.push({ ...about, kind: "source_silent", since, allowedMinutes, episode: since });
  return troubles;
}

async function troubledSources(transaction: Transaction, now: Date): Promise<Raising[]> {
  const sources = await transaction.source.findMany({
    where: {
      OR: [
        { signatureFailuresInARow: { gte: SIGNATURE_FAILURES_TO_ALERT } },
        { silenceAlertMinutes: { not: null } },
      ],
    },
  });
  return sources.flatMap((source) => troublesOf(source, now));
}

/** Raises what has lasted too long. One process at a time, or a slow one could raise what another saw end. */
export async function checkConditions({ db, clock, config }: Services): Promise<void> {
  await exclusively(db, "check alert conditions", async (transaction) => {
    const now = clock.now();
    const findings = [
      ...(await openCircuits(transaction, after(now, -config.alertWindowMs))),
      ...(await closedCircuits(transaction)),
      ...(await troubledSources(transaction, now)),
      ...(await clocksBehind(transaction, now)),
    ];
    for (const finding of findings) await raiseAlert(transaction, finding);
  });
}

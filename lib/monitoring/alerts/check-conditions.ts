import { gatherCopies } from "@/lib/access/clients/parents-endpoints";
import { endAlert, raiseAlert, topicSubject, type Raising } from "@/lib/base/alerting/raise-alert";
import type { AlertKind } from "@/lib/base/alerting/schemas";
import { after, DAY, MINUTE } from "@/lib/base/clock";
import { exclusively, type Transaction } from "@/lib/base/db/database";
import type { Source } from "@/lib/base/db/generated/client";
import type { Services } from "@/lib/base/process/services";
import { resolveOrphans } from "@/lib/monitoring/channels/announce";
import { checkQueue, readBacklogs, troubledBacklogs } from "@/lib/monitoring/checks/backlogs";
import { endWhatIsOver, TOPICS_ENDPOINTS } from "@/lib/monitoring/checks/end-what-is-over";
import { failingChannels, failingMail } from "@/lib/monitoring/checks/failing-channels";
import { clocksBehind } from "@/lib/monitoring/clock/clock-status";
import { workerPresence } from "./heartbeat";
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
    UPDATE alert_topics topic SET is_open = FALSE, has_turned = TRUE
    WHERE is_open AND untold = 0
      AND CASE WHEN kind = 'circuit_open' THEN (SELECT bool_and(circuit_opened_at IS NULL) FROM ${TOPICS_ENDPOINTS} e) END
    RETURNING 'circuit_closed' AS kind, workspace_id AS "workspaceId", facts ->> 'subjectId' AS "subjectId", facts ->> 'aspect' AS aspect`;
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

/** The kinds that each check finds in full, so that one which it does not find is over. */
const FOUND_IN_FULL: AlertKind[] = [
  "signatures_failing",
  "source_silent",
  "clock_behind",
  "backlog_old",
  "endpoint_unverified",
  "channel_failing",
];

/** Writes only what has changed, so that a trouble which lasts costs no statement of its own. */
async function reconcile(transaction: Transaction, findings: Raising[]): Promise<void> {
  const keyOf = (about: Raising): string => `${about.workspaceId} ${about.kind} ${topicSubject(about)}`;
  const open = await transaction.$queryRaw<Raising[]>`
    SELECT workspace_id AS "workspaceId", kind, subject_id AS "subjectId", episode FROM alert_topics
    WHERE is_open AND kind = ANY (${[...FOUND_IN_FULL, "circuit_open"]}::text[])`;
  const episodes = new Map(open.map((topic) => [keyOf(topic), topic.episode]));
  for (const finding of findings)
    if (!finding.episode || episodes.get(keyOf(finding)) !== finding.episode)
      await raiseAlert(transaction, finding);
  const found = new Set(findings.map(keyOf));
  for (const topic of open)
    if (FOUND_IN_FULL.includes(topic.kind) && !found.has(keyOf(topic))) await endAlert(transaction, topic);
}

/**
 * Raises what has lasted too long, and ends what is over. One process at a time, or a slow one could raise what
 * another saw end. No statement runs for each workspace.
 */
export async function checkConditions(services: Services): Promise<void> {
  const { db, clock, config } = services;
  await exclusively(db, "check alert conditions", async (transaction) => {
    const now = clock.now();
    const windowStart = after(now, -config.alertWindowMs);
    const backlogs = await readBacklogs(services, transaction, now);
    const findings = [
      ...(await openCircuits(transaction, windowStart)),
      ...(await closedCircuits(transaction)),
      ...(await troubledSources(transaction, now)),
      ...(await clocksBehind(transaction, now)),
      ...troubledBacklogs(backlogs, now, windowStart),
      ...(await failingChannels(services, transaction)),
      ...(await failingMail(transaction)),
    ];
    await reconcile(transaction, await gatherCopies(transaction, findings));
    await checkQueue(services, transaction, backlogs, (await workerPresence(transaction)).aliveForMs);
    await endWhatIsOver(transaction, now);
    await resolveOrphans(transaction, now);
  });
}

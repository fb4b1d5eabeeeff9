import type { Finding } from "@/lib/base/alerting/raise-alert";
import { KIND_TRAITS, onlyReports } from "@/lib/base/alerting/schemas";
import { after } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Alert, AlertTopic } from "@/lib/base/db/generated/client";
import { sql } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { announceOpening, announceResolve } from "@/lib/monitoring/channels/announce";
import { noticeOfEndpoint } from "./endpoint-facts";
import { metaNotice } from "./meta-notices";
import { isAboutEndpoint, isFromMeta, otherNotice, type Notice } from "./notices";
import { recordAlert } from "./record-alert";
import { showAlert } from "./show-alert";

// A topic is one kind of trouble with one subject. Whoever finds the trouble, or its end, marks the topic, and this
// file does the rest. An alert opens and resolves with its cause, at once. People are told of an opening at most once
// in a window, and of a resolve whenever they were told of the opening. A cause that comes back within a window opens
// the same alert again, so one that flaps is one incident.

type TopicKey = Pick<AlertTopic, "workspaceId" | "kind" | "subjectId">;

async function noticeOf(transaction: Transaction, topic: AlertTopic, finding: Finding): Promise<Notice> {
  if (isFromMeta(finding)) return metaNotice(finding);
  if (!isAboutEndpoint(finding)) return otherNotice(finding, topic.untold);
  return noticeOfEndpoint(transaction, topic.workspaceId, finding, topic.untold);
}

/** The alert that more news of the topic belongs to, unless that was resolved over a window ago. */
async function currentAlert(
  transaction: Transaction,
  services: Services,
  topic: AlertTopic,
): Promise<Alert | null> {
  const { clock, config } = services;
  const alert =
    topic.alertId === null ? null : await transaction.alert.findUnique({ where: { id: topic.alertId } });
  const isHistory = alert?.resolvedAt && after(alert.resolvedAt, config.alertWindowMs) < clock.now();
  // Only a cause that has just come, and can be told at once, starts a new one. A digest that has waited does not.
  return isHistory && topic.hasTurned && topic.quietUntil <= clock.now() ? null : alert;
}

/** A recovery adds to the alert of the circuit's opening. */
async function openingOfCircuit(
  transaction: Transaction,
  { workspaceId, subjectId }: TopicKey,
): Promise<string | null> {
  const topic = await transaction.alertTopic.findFirst({
    where: { workspaceId, subjectId, kind: "circuit_open" },
  });
  return topic?.alertId ?? null;
}

/** Lists and mails what is untold, and tells the channels that do not know of it. Gives the topic's alert. */
async function tellNews(
  transaction: Transaction,
  services: Services,
  topic: AlertTopic,
  current: Alert | null,
): Promise<Alert> {
  const finding = topic.facts as unknown as Finding;
  const { kind } = finding;
  const followsId =
    kind === "circuit_closed" ? await openingOfCircuit(transaction, topic) : (current?.id ?? null);
  const about = {
    workspaceId: topic.workspaceId,
    kind,
    subjectId: finding.subjectId || null,
    count: topic.untold,
  };
  const told = await recordAlert(
    transaction,
    services,
    { ...about, followsId },
    await noticeOf(transaction, topic, finding),
  );
  const alert = current ?? told;
  if (alert.resolvedAt === null) {
    const { id, createdAt, timesOpened } = alert;
    const inLatestWords = {
      ...told,
      id,
      createdAt,
      timesOpened,
      followsId: null,
      resolvedAt: null,
      mail: null,
    };
    await announceOpening(transaction, showAlert(services, inLatestWords), services.clock.now());
  }
  return alert;
}

/** Brings a topic's alert into line with it. The caller holds the topic's row. */
export async function tell(transaction: Transaction, services: Services, key: TopicKey): Promise<void> {
  const now = services.clock.now();
  const where = { workspaceId_kind_subjectId: key };
  const topic = await transaction.alertTopic.findUniqueOrThrow({ where });
  const kind = topic.kind as Finding["kind"];
  const isOpen = topic.isOpen && !onlyReports(kind);
  const isQuiet = topic.quietUntil > now;

  let alert = await currentAlert(transaction, services, topic);
  if (alert?.resolvedAt && isOpen) {
    const data = { resolvedAt: null, timesOpened: { increment: 1 } };
    alert = await transaction.alert.update({ where: { id: alert.id }, data });
  }
  // A cause that came and went between two looks is still news, unless it is only more of the same.
  const isWorthTelling = topic.untold > 0 && (topic.isOpen || !isQuiet || KIND_TRAITS[kind].counts === true);
  const tellsNow = isWorthTelling && !isQuiet;
  if (tellsNow) alert = await tellNews(transaction, services, topic, alert);
  if (alert && alert.resolvedAt === null && !isOpen) {
    await transaction.alert.update({ where: { id: alert.id }, data: { resolvedAt: now } });
    await announceResolve(transaction, [alert.id], now);
  }

  const waits = isWorthTelling && isQuiet;
  await transaction.alertTopic.update({
    where,
    data: {
      alertId: alert?.id,
      isOpen: waits ? topic.isOpen : isOpen,
      hasTurned: false,
      untold: waits ? topic.untold : 0,
      quietUntil: tellsNow ? after(now, services.config.alertWindowMs) : undefined,
    },
  });
}

export async function tellAlerts(services: Services): Promise<void> {
  const { db, clock, log } = services;
  const isDue = sql`((untold > 0 AND quiet_until <= ${clock.now()}) OR has_turned)`;
  const due = await db.$queryRaw<TopicKey[]>`
    SELECT workspace_id AS "workspaceId", kind, subject_id AS "subjectId" FROM alert_topics WHERE ${isDue}`;
  for (const key of due) {
    await db
      .$transaction(async (transaction) => {
        const held = await transaction.$queryRaw<unknown[]>`
          SELECT 1 FROM alert_topics
          WHERE workspace_id = ${key.workspaceId}::uuid AND kind = ${key.kind} AND subject_id = ${key.subjectId} AND ${isDue}
          FOR UPDATE SKIP LOCKED`;
        if (held.length > 0) await tell(transaction, services, key);
      })
      .catch((err: unknown) => log.error({ err, kind: key.kind }, "An alert could not be written"));
  }
}

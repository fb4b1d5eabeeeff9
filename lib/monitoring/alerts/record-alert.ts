import { EMAIL_CHANNEL, onlyReports, type AlertKind } from "@/lib/base/alerting/schemas";
import type { Transaction } from "@/lib/base/db/database";
import type { Alert } from "@/lib/base/db/generated/client";
import { newId } from "@/lib/base/ids";
import { enqueueMail } from "@/lib/base/mail/outbox";
import type { Services } from "@/lib/base/process/services";
import type { Notice } from "./notices";
import { consoleUrl } from "./show-alert";

/** The workspace's alert addresses, or else its owners. */
export async function alertRecipients(db: Transaction, workspaceId: string): Promise<string[]> {
  const { alertEmails } = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  if (alertEmails.length > 0) return alertEmails;
  const owners = await db.user.findMany({
    where: { memberships: { some: { workspaceId, role: "owner" } } },
    orderBy: { email: "asc" },
  });
  return owners.map(({ email }) => email);
}

interface About extends Pick<Alert, "workspaceId" | "subjectId" | "count" | "followsId"> {
  kind: AlertKind;
}

/** The one place where an alert is listed. It puts the alert's mail in the outbox too. */
export async function recordAlert(
  transaction: Transaction,
  services: Services,
  about: About,
  { title, summary, remedy, facts, action }: Notice,
): Promise<Alert> {
  const { workspaceId, kind, subjectId, followsId } = about;
  const { name, parentId } = await transaction.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const own = await alertRecipients(transaction, workspaceId);
  const mailedParent = own.length === 0 && parentId !== null;
  const mail = {
    to: mailedParent ? await alertRecipients(transaction, parentId) : own,
    subject: `[Postern] ${parentId ? `${name}: ` : ""}${title}`,
    heading: title,
    paragraphs: remedy ? [summary, remedy] : [summary],
    facts,
    action: { label: action.label, url: consoleUrl(services.config, workspaceId, action.path) },
    footer: `An alert of the ${parentId ? "client" : "workspace"} ${name}. Who gets these is set on the Alerts page.`,
  };
  const isAboutMail = kind === "channel_failing" && subjectId === EMAIL_CHANNEL;
  const now = services.clock.now();
  return transaction.alert.create({
    data: {
      ...about,
      id: newId("alr", now),
      title,
      summary,
      remedy,
      facts: facts.map(([label, value]) => ({ label, value })),
      link: action.path,
      action: action.label,
      mailId: mail.to.length > 0 && !isAboutMail ? await enqueueMail(transaction, services, mail) : null,
      mailedParent,
      createdAt: now,
      resolvedAt: followsId !== null || onlyReports(kind) ? now : null,
    },
  });
}

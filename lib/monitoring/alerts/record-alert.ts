import type { Settings } from "@/lib/base/config/settings";
import type { Transaction } from "@/lib/base/db/database";
import type { Alert } from "@/lib/base/db/generated/client";
import { newId } from "@/lib/base/ids";
import { enqueueMail } from "@/lib/base/mail/outbox";
import type { Services } from "@/lib/base/process/services";
import type { Notice } from "./notices";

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

export function consoleUrl({ publicUrl }: Settings, workspaceId: string, path: string): string {
  const url = new URL(path, publicUrl);
  url.searchParams.set("workspace", workspaceId);
  return url.href;
}

/** Lists an alert, and puts its mail in the outbox. */
export async function recordAlert(
  transaction: Transaction,
  services: Services,
  about: Pick<Alert, "workspaceId" | "kind" | "subjectId" | "count">,
  { title, summary, remedy, facts, action }: Notice,
): Promise<Alert> {
  const { workspaceId } = about;
  const { name } = await transaction.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const to = await alertRecipients(transaction, workspaceId);
  const mail = {
    to,
    subject: `[Postern] ${title}`,
    heading: title,
    paragraphs: remedy ? [summary, remedy] : [summary],
    facts,
    action: { label: action.label, url: consoleUrl(services.config, workspaceId, action.path) },
    footer: `An alert of the workspace ${name}. Who gets these is set under Settings, Alerts.`,
  };
  const now = services.clock.now();
  return transaction.alert.create({
    data: {
      ...about,
      id: newId("alr", now),
      title,
      summary,
      link: action.path,
      mailId: to.length > 0 ? await enqueueMail(transaction, services, mail) : null,
      createdAt: now,
    },
  });
}

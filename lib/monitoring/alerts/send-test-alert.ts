import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { lockWorkspace } from "@/lib/access/lock-workspace";
import type { Alert } from "@/lib/base/alerting/schemas";
import { after, MINUTE, SECOND } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import { PosternError } from "@/lib/base/errors";
import { idBoundAt } from "@/lib/base/ids";
import { mailEffect } from "@/lib/base/mail/outbox";
import { performNext } from "@/lib/base/outbox/outbox";
import type { Notice } from "./notices";
import { recordAlert } from "./record-alert";
import { showAlert } from "./show-alert";

const TESTS_A_MINUTE = 5;

const TEST: Notice = {
  title: "This is a test alert",
  summary: "Alerts from Postern reach this address. Nothing is wrong.",
  facts: [],
  action: { label: "Open alerts", path: "/alerts" },
};

async function requireAllowance(transaction: Transaction, { workspaceId, clock }: Context): Promise<void> {
  await lockWorkspace(transaction, workspaceId);
  const recent = await transaction.alert.count({
    where: { workspaceId, kind: "test", id: { gte: idBoundAt("alr", after(clock.now(), -MINUTE)) } },
  });
  if (recent < TESTS_A_MINUTE) return;
  throw new PosternError("rate_limited", `Send at most ${TESTS_A_MINUTE} test emails a minute.`, {
    retry_after_seconds: MINUTE / SECOND,
  });
}

/** Tries the mail at once, so that the answer can say what the mail server made of it. */
export async function sendTestAlert(context: Context): Promise<Alert> {
  const { db, workspaceId } = context;
  const { id, mailId } = await db.$transaction(async (transaction) => {
    await requireAllowance(transaction, context);
    const about = { workspaceId, kind: "test", subjectId: null, count: 1, followsId: null } as const;
    const alert = await recordAlert(transaction, context, about, TEST);
    if (alert.mailId === null)
      throw new PosternError(
        "conflict",
        "This workspace has nobody to tell. Set alert_emails in its settings.",
      );
    await recordAudit(transaction, context, { action: "alert.test_sent", targetId: alert.id });
    return alert;
  });
  await performNext(context, mailEffect, mailId);
  return showAlert(
    context,
    await db.alert.findUniqueOrThrow({ where: { id, workspaceId }, include: { mail: true } }),
  );
}

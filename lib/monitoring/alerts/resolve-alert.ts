import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Alert } from "@/lib/base/alerting/schemas";
import { notFound, PosternError } from "@/lib/base/errors";
import { showAlert } from "./show-alert";
import { tell } from "./tell-alerts";

async function getAlert(context: Context, id: string): Promise<Alert> {
  const { db, workspaceId } = context;
  const alert = await db.alert.findUnique({ where: { id, workspaceId }, include: { mail: true } });
  if (!alert) throw notFound("alert");
  return showAlert(context, alert);
}

/** One that is resolved already stays as it is, so the call can be repeated. */
export async function resolveAlert(context: Context, id: string): Promise<Alert> {
  const alert = await getAlert(context, id);
  if (alert.status === "resolved") return alert;
  if (!alert.can_resolve)
    throw new PosternError(
      "conflict",
      "This alert resolves by itself, within seconds of its cause being gone.",
    );
  await context.db.$transaction(async (transaction) => {
    const topics = await transaction.alertTopic.updateManyAndReturn({
      where: { kind: alert.kind, alertId: id, isOpen: true },
      data: { isOpen: false },
      select: { workspaceId: true, kind: true, subjectId: true },
    });
    for (const key of topics) {
      await tell(transaction, context, key);
      await recordAudit(transaction, context, {
        action: "alert.resolved",
        targetId: id,
        details: { kind: key.kind },
      });
    }
  });
  return getAlert(context, id);
}

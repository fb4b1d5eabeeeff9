import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { holdSnapshots } from "@/lib/delivery/snapshots/load-snapshots";
import { inboxOf, lockInbox } from "@/lib/inbox/lock-inbox";
import type { InboxStatus } from "@/lib/inbox/schemas";
import { followerStatus, rewind } from "@/lib/log/follow/cursor";
import { retryLeftOut } from "@/lib/log/follow/left-out";

export async function getInboxStatus({ db, workspaceId }: Context): Promise<InboxStatus> {
  const { appliedSeq, lastSeq, isRebuilding, leftOut } = await followerStatus(db, inboxOf(workspaceId));
  return { applied_seq: appliedSeq, last_seq: lastSeq, is_rebuilding: isRebuilding, left_out: leftOut };
}

export async function rebuildInbox(context: Context): Promise<InboxStatus> {
  const { db, workspaceId } = context;
  await db.$transaction(async (transaction) => {
    await lockInbox(transaction, workspaceId);
    await holdSnapshots(transaction, workspaceId);
    await recordAudit(transaction, context, { action: "inbox.rebuilt", targetId: workspaceId });
    await rewind(transaction, inboxOf(workspaceId));
  });
  return getInboxStatus(context);
}

export async function applyLeftOut(context: Context): Promise<InboxStatus> {
  const { db, workspaceId } = context;
  await db.$transaction(async (transaction) => {
    const count = await retryLeftOut(transaction, inboxOf(workspaceId));
    await recordAudit(transaction, context, {
      action: "inbox.left_out_retried",
      targetId: workspaceId,
      details: { count },
    });
  });
  return getInboxStatus(context);
}

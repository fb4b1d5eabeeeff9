import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { holdSnapshots } from "@/lib/delivery/snapshots/snapshot-lock";
import { lockInbox } from "@/lib/inbox/lock-inbox";
import type { InboxStatus } from "@/lib/inbox/schemas";

export async function getInboxStatus({ db, workspaceId }: Context): Promise<InboxStatus> {
  const cursor = await db.inboxCursor.findUnique({ where: { workspaceId } });
  const head = await db.logHead.findUnique({ where: { workspaceId } });
  return {
    applied_seq: Number(cursor?.seq ?? 0),
    last_seq: Number(head?.lastSeq ?? 0),
    is_rebuilding: cursor !== null && (cursor.isClearing || cursor.seq < cursor.quietThrough),
  };
}

/** Sends the follower back to the start of the log. */
export async function rebuildInbox(context: Context): Promise<InboxStatus> {
  const { db, workspaceId } = context;
  await db.$transaction(async (transaction) => {
    const { furthest } = await lockInbox(transaction, workspaceId);
    await holdSnapshots(transaction, workspaceId);
    await transaction.inboxCursor.update({
      where: { workspaceId },
      data: { seq: 0, quietThrough: furthest, isClearing: true },
    });
    await recordAudit(transaction, context, { action: "inbox.rebuilt", targetId: workspaceId });
  });
  return getInboxStatus(context);
}

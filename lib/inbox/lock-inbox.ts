import type { Transaction } from "@/lib/base/db/database";
import { lockCursor, type Cursor, type CursorKey } from "@/lib/log/follow/cursor";

export const INBOX = "inbox";

export function inboxOf(workspaceId: string): CursorKey {
  return { workspaceId, follower: INBOX };
}

/** The inbox's tables have one writer at a time: whoever holds its cursor. */
export function lockInbox(transaction: Transaction, workspaceId: string): Promise<Cursor> {
  return lockCursor(transaction, inboxOf(workspaceId));
}

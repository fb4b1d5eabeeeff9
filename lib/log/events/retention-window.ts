import type { Context } from "@/lib/access/context";
import { after, DAY } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Event as EventRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { firstSeqAt } from "./seq-at";

export type Log = Pick<Context, "clock" | "workspaceId"> & { db: Transaction };

export interface Retention {
  retentionDays: number;
  /** Set by the purge, so that a longer window does not reach back over what is gone. */
  expiredBefore: Date | null;
}

/** The columns that an event loses when it is erased. The rest is its stub. */
export const ERASED_CONTENT = {
  data: null,
  bodySeq: null,
  phoneNumberId: null,
  wabaId: null,
  wamid: null,
  waId: null,
  userId: null,
  groupId: null,
  dedupeKey: null,
} as const;

export function windowStartOf({ retentionDays, expiredBefore }: Retention, now: Date): Date {
  const start = after(now, -retentionDays * DAY);
  return expiredBefore && expiredBefore > start ? expiredBefore : start;
}

/** Events made before this time are expired, whether or not the purge has reached them. */
export async function windowStart({ db, clock, workspaceId }: Log): Promise<Date> {
  const [retention] = await db.$queryRaw<Retention[]>`
    SELECT w.retention_days AS "retentionDays", m.expired_before AS "expiredBefore"
    FROM workspaces w LEFT JOIN purge_marks m ON m.workspace_id = w.id WHERE w.id = ${workspaceId}::uuid`;
  if (!retention) throw new PosternError("not_found", "This workspace no longer exists.");
  return windowStartOf(retention, clock.now());
}

/** The first `seq` inside the window, or one past the end of the log. */
export async function firstKeptSeq(log: Log): Promise<number> {
  return firstSeqAt(log.db, log.workspaceId, await windowStart(log));
}

/** The event as it may be shown: only its stub, once it has expired. */
export function withinWindow(event: EventRow, start: Date): EventRow {
  return event.createdAt < start ? { ...event, ...ERASED_CONTENT } : event;
}

export function payloadExpired(message: string, details: Record<string, unknown> = {}): PosternError {
  return new PosternError("not_found", message, { reason: "payload_expired", ...details });
}

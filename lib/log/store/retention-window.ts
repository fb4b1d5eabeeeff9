import type { Context } from "@/lib/access/context";
import { after, DAY } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import { PosternError } from "@/lib/base/errors";
import { firstSeqAt, lastSeqOf } from "./head";
import { eventsAt } from "./read";
import { NO_CONTENT, type StoredEvent } from "./stored-event";

/** One workspace's log, as it stands at the clock's time. */
export type Log = Pick<Context, "clock" | "workspaceId"> & { db: Transaction };

export interface Retention {
  retentionDays: number;
  /** Set by the purge, so that a longer window does not reach back over what is gone. */
  expiredBefore: Date | null;
}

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
export function withinWindow(event: StoredEvent, start: Date): StoredEvent {
  return event.createdAt < start ? { ...event, ...NO_CONTENT } : event;
}

export function payloadExpired(message: string, details: Record<string, unknown> = {}): PosternError {
  return new PosternError("not_found", message, { reason: "payload_expired", ...details });
}

/** Refuses a `since` from which a reader would miss events without knowing. `details.since` is the one to use. */
export async function checkSince(log: Log, since: number): Promise<void> {
  const [firstKept, lastSeq] = await Promise.all([firstKeptSeq(log), lastSeqOf(log.db, log.workspaceId)]);
  if (since > lastSeq) {
    const message = `The log ends at seq ${lastSeq}. Use since=${lastSeq} or less.`;
    throw new PosternError("validation_failed", `since: ${message}`, {
      fields: [{ path: "since", message }],
      since: lastSeq,
    });
  }
  const lastExpired = firstKept - 1;
  if (since < lastExpired) {
    throw payloadExpired(
      `The events up to seq ${lastExpired} have passed the retention window. Use since=${lastExpired} for all that are kept.`,
      { since: lastExpired },
    );
  }
}

/** An event that still has its content, or else undefined. */
export async function keptEventAt(log: Log, seq: number): Promise<StoredEvent | undefined> {
  const [[event], start] = await Promise.all([eventsAt(log.db, log.workspaceId, [seq]), windowStart(log)]);
  return event && withinWindow(event, start).data !== null ? event : undefined;
}

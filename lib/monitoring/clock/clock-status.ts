import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Raising } from "@/lib/base/alerting/raise-alert";
import { after, DAY, MINUTE } from "@/lib/base/clock";
import type { SqlRunner } from "@/lib/base/db/sql";
import { PosternError } from "@/lib/base/errors";
import { BELIEVE_LEAP_AFTER_MS, hasLeapt, readTrustedAt } from "@/lib/base/time/trusted-time";
import { logsAheadOf, timeOfLog } from "@/lib/log/store/head";
import type { ClockStatus } from "./schemas";

/** Less than this between machines' clocks is not worth telling. */
const TOLERANCE_MS = 5 * MINUTE;

export async function getClockStatus({ db, clock, workspaceId }: Context): Promise<ClockStatus> {
  const now = clock.now();
  const [record, trustedAt, logTime] = await Promise.all([
    db.clockRecord.findFirst(),
    readTrustedAt(db, workspaceId),
    timeOfLog(db, workspaceId),
  ]);
  const purgeWaitsUntil = after(record?.leaptAt ?? now, BELIEVE_LEAP_AFTER_MS);
  return {
    now: now.toISOString(),
    leap: hasLeapt(trustedAt, now)
      ? { from: trustedAt.toISOString(), purge_waits_until: purgeWaitsUntil.toISOString() }
      : null,
    log_ahead_until: logTime && logTime > after(now, TOLERANCE_MS) ? logTime.toISOString() : null,
  };
}

/** Lets the workspace's purge go on after a leap. The caller's own time is the second opinion. */
export async function confirmClock(context: Context, callersTime: Date): Promise<ClockStatus> {
  const { db, clock, workspaceId } = context;
  const now = clock.now();
  if (Math.abs(now.getTime() - callersTime.getTime()) > DAY) {
    throw new PosternError(
      "conflict",
      `The server's clock says ${now.toISOString()}, and yours ${callersTime.toISOString()}. Correct the one that is wrong.`,
    );
  }
  await db.$transaction(async (transaction) => {
    await transaction.workspace.update({ where: { id: workspaceId }, data: { clockConfirmedAt: now } });
    await recordAudit(transaction, context, { action: "settings.clock_confirmed", targetId: workspaceId });
  });
  return getClockStatus(context);
}

export async function clocksBehind(db: SqlRunner, now: Date): Promise<Raising[]> {
  return (await logsAheadOf(db, after(now, TOLERANCE_MS))).map(({ workspaceId, time }) => {
    const logTime = time.toISOString();
    return { kind: "clock_behind", workspaceId, subjectId: "", logTime, episode: logTime };
  });
}

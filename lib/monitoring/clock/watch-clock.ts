import { raiseMachineAlert } from "@/lib/base/alerting/raise-alert";
import { after, MINUTE, SECOND } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { ClockRecord } from "@/lib/base/db/generated/client";
import type { Services } from "@/lib/base/process/services";
import { repeat, type Repeating } from "@/lib/base/repeat";
import { BELIEVE_LEAP_AFTER_MS, hasLeapt, isJump } from "@/lib/base/time/trusted-time";
import { leaveOutOfHorizons, restartFutureHorizons } from "@/lib/delivery/backlog/clock-jumps";
import { endWaits, hasImpossibleWait } from "./end-waits";

const LOOK_EVERY_MS = SECOND;
const RECORD_EVERY_MS = MINUTE;
const GLANCE_EVERY_MS = SECOND / 4;
/** By then, work that read the clock before it went back has committed. */
const SETTLE_MS = 3 * SECOND;

/** A leap is believed once it has lasted a day. Another leap meanwhile starts that day again. */
function believe(record: ClockRecord | null, now: Date): Pick<ClockRecord, "trustedAt" | "leaptAt"> {
  if (!record || !hasLeapt(record.trustedAt, now)) return { trustedAt: now, leaptAt: null };
  const { trustedAt, leaptAt } = record;
  if (!leaptAt || leaptAt > now || hasLeapt(leaptAt, now)) return { trustedAt, leaptAt: now };
  return now < after(leaptAt, BELIEVE_LEAP_AFTER_MS)
    ? { trustedAt, leaptAt }
    : { trustedAt: now, leaptAt: null };
}

async function alertOfLeap(transaction: Transaction, from: Date, to: Date): Promise<void> {
  const leap = { from: from.toISOString(), to: to.toISOString() };
  await raiseMachineAlert(transaction, { kind: "clock_leapt", subjectId: "", ...leap });
}

/**
 * Records the time, and gives it. `ownLastLook` is this process's. While that follows on, a record that lies far off
 * only shows that another machine's clock differs, and is no jump.
 */
export async function recordTime(services: Services, ownLastLook?: Date): Promise<Date> {
  const { db, clock, log } = services;
  const jumpSince = (seenAt: Date | null | undefined, now: Date): number =>
    seenAt && isJump(seenAt, now) && (!ownLastLook || isJump(ownLastLook, now))
      ? now.getTime() - seenAt.getTime()
      : 0;

  // Before the record changes, so that it is done again if this process dies.
  const before = await db.clockRecord.findFirst();
  if (before && jumpSince(before.seenAt ?? before.trustedAt, clock.now()) < 0) await endWaits(services);

  return db.$transaction(async (transaction) => {
    await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended('clock record', 0))`;
    const record = await transaction.clockRecord.findFirst();
    const now = clock.now();
    const jumpMs = jumpSince(record?.seenAt, now);
    if (jumpMs !== 0) log.warn({ from: record?.seenAt }, "The clock has jumped, or no worker was running");
    if (jumpMs > 0) await leaveOutOfHorizons(transaction, jumpMs);
    const data = { seenAt: now, ...believe(record, now) };
    if (data.leaptAt === now) await alertOfLeap(transaction, data.trustedAt, now);
    await transaction.clockRecord.upsert({ where: { id: true }, create: data, update: data });
    return now;
  });
}

export function watchClock(services: Services): Repeating {
  const { clock, log } = services;
  let lastGlance = clock.now();
  /** On `performance.now()`, until the waits have been ended for it. */
  let wentBackAt: number | undefined;
  // A look can take seconds, in which the clock could go ahead and come back with no record of it.
  const glancing = setInterval(() => {
    const now = clock.now();
    if (now < lastGlance && isJump(lastGlance, now)) wentBackAt = performance.now();
    lastGlance = now;
  }, GLANCE_EVERY_MS);

  let lastLook: Date | undefined;
  const look = async (): Promise<void> => {
    const noticedAt = wentBackAt;
    if (noticedAt !== undefined && performance.now() > noticedAt + SETTLE_MS) {
      await endWaits(services);
      if (wentBackAt === noticedAt) wentBackAt = undefined;
    }
    if (lastLook && Math.abs(clock.now().getTime() - lastLook.getTime()) < RECORD_EVERY_MS) return;
    lastLook = await recordTime(services, lastLook);
    if (await hasImpossibleWait(services)) await endWaits(services);
  };
  const looking = repeat(LOOK_EVERY_MS, look, (err) => log.warn({ err }, "The time could not be recorded"));
  // Apart, since it can take long. While the record still lay in the future, a new jump ahead would go unseen, and kill.
  const mending = repeat(
    RECORD_EVERY_MS,
    () => restartFutureHorizons(services.hotSql, clock),
    (err) => log.warn({ err }, "Horizons could not be checked"),
  );
  return {
    async stop() {
      clearInterval(glancing);
      await Promise.all([looking.stop(), mending.stop()]);
    },
  };
}

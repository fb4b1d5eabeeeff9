import { after, DAY, MINUTE, type Clock } from "@/lib/base/clock";
import { sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";

// A clock can be wrong, and some of what it causes cannot be undone. The workers therefore keep a record of the time
// (see monitoring/clock), and such work goes by the last time that was believed.

/** More than this between two looks at the clock is a jump, or time in which Postern did not run. */
export const JUMP_MS = 30 * MINUTE;
/** A jump ahead by more than this is a leap, which is not believed at once. */
const LEAP_MS = 7 * DAY;
export const BELIEVE_LEAP_AFTER_MS = DAY;

export function isJump(from: Date, to: Date): boolean {
  return Math.abs(to.getTime() - from.getTime()) > JUMP_MS;
}

/** Rolls a transaction back if the clock has jumped since it read `now`, which then no longer fits what others wrote. */
export function requireNoJumpSince(now: Date, clock: Clock): void {
  if (isJump(now, clock.now())) throw new Error("The clock jumped during a transaction.");
}

export function hasLeapt(trustedAt: Date | null, now: Date): trustedAt is Date {
  return trustedAt !== null && now > after(trustedAt, LEAP_MS);
}

/** `now`, or during a leap the time before it. */
export function trustedTime(trustedAt: Date | null, now: Date): Date {
  return hasLeapt(trustedAt, now) ? trustedAt : now;
}

/** SQL for the last time that was believed. An owner's word counts for that owner's workspace alone. */
export function trustedAtIn(workspaceId: Sql): Sql {
  return sql`greatest((SELECT trusted_at FROM clock_record WHERE id), (SELECT clock_confirmed_at FROM workspaces WHERE id = ${workspaceId}))`;
}

export async function readTrustedAt(db: SqlRunner, workspaceId: string | null): Promise<Date | null> {
  const [{ trustedAt }] = await db.$queryRaw<[{ trustedAt: Date | null }]>`
    SELECT ${trustedAtIn(sql`${workspaceId}::uuid`)} AS "trustedAt"`;
  return trustedAt;
}

/** The services with a clock that does not follow a leap, for work that erases what is old. */
export async function onTrustedTime<Given extends { db: SqlRunner; clock: Clock }>(
  services: Given,
  workspaceId: string | null = null,
): Promise<Given> {
  const trustedAt = await readTrustedAt(services.db, workspaceId);
  return { ...services, clock: { now: () => trustedTime(trustedAt, services.clock.now()) } };
}

/** SQL for when the workers last saw the time. */
export const SEEN_AT = sql`(SELECT seen_at FROM clock_record WHERE id)`;

export async function readSeenAt(db: SqlRunner): Promise<Date | null> {
  const [{ seenAt }] = await db.$queryRaw<[{ seenAt: Date | null }]>`SELECT ${SEEN_AT} AS "seenAt"`;
  return seenAt;
}

/** `seenAt`, if that was a jump ago. No worker has dealt with that jump yet. */
export function unseenSince(seenAt: Date | null, now: Date): Date | null {
  return seenAt && seenAt < after(now, -JUMP_MS) ? seenAt : null;
}

/**
 * `time`, unless the clock has gone back and no worker has recorded that yet. The next jump is measured from the
 * record, so a horizon that began before `seenAt` would be charged with the time between.
 */
export function recordedTime(seenAt: Date | null, time: Date): Date {
  return seenAt && seenAt > after(time, JUMP_MS) ? seenAt : time;
}

/** `recordedTime` in SQL. */
export function recordedTimeAt(time: Date): Sql {
  return sql`coalesce((SELECT seen_at FROM clock_record WHERE id AND seen_at > ${after(time, JUMP_MS)}), ${time})`;
}

/** `hasLeapt` in SQL. */
export function hasLeaptIn(workspaceId: Sql, now: Date): Sql {
  return sql`${trustedAtIn(workspaceId)} < ${after(now, -LEAP_MS)}`;
}

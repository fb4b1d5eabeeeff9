import { randomUUID } from "node:crypto";
import { endMachineAlert, raiseMachineAlert } from "@/lib/base/alerting/raise-alert";
import { SECOND } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import { sql } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { repeat, type Repeating } from "@/lib/base/repeat";

const BEAT_EVERY_MS = 3 * SECOND;
const IS_ALIVE = sql`last.stopped_at IS NULL AND last.beat_at > now() - interval '15 seconds'`;

export interface WorkerPresence {
  alive: number;
  /** Without a gap, for the one that has been alive longest. */
  aliveForMs: number;
  lastSeenAt: Date | null;
  /** Null when no worker has ever run. */
  silentForMs: number | null;
}

/** Heartbeats are on the database's clock, so that processes whose clocks differ still agree on them. */
export function startHeartbeat({ db, log }: Services): Repeating {
  const id = randomUUID();
  const warn = (err: unknown): void => log.warn({ err }, "The heartbeat could not be written");
  const beating = repeat(
    BEAT_EVERY_MS,
    () => db.$executeRaw`
      INSERT INTO worker_heartbeats AS last (id, beat_at, alive_since) VALUES (${id}::uuid, now(), now())
      ON CONFLICT (id) DO UPDATE SET beat_at = now(), alive_since = CASE WHEN ${IS_ALIVE} THEN last.alive_since ELSE now() END`,
    warn,
  );
  return {
    async stop() {
      await beating.stop();
      await db.$executeRaw`UPDATE worker_heartbeats SET stopped_at = now() WHERE id = ${id}::uuid`.catch(
        warn,
      );
    },
  };
}

export async function workerPresence(db: Transaction): Promise<WorkerPresence> {
  const [presence] = await db.$queryRaw<[WorkerPresence]>`
    SELECT count(*) FILTER (WHERE ${IS_ALIVE})::int AS alive,
      coalesce(date_part('epoch', now() - min(alive_since) FILTER (WHERE ${IS_ALIVE})) * 1000, 0) AS "aliveForMs",
      max(beat_at) AS "lastSeenAt", date_part('epoch', now() - max(beat_at)) * 1000 AS "silentForMs"
    FROM worker_heartbeats last`;
  return presence;
}

/** Long enough for a worker to be restarted. */
const GRACE_MS = 30 * SECOND;

/**
 * Makes a check that tells when no worker runs. Only time in which this process could read the
 * database counts: after a restart or an outage, the workers need a moment too.
 */
export function workerCheck({ db, clock }: Services): () => Promise<void> {
  let watchingSince: number | undefined;
  return async () => {
    const { alive, lastSeenAt, silentForMs } = await workerPresence(db).catch((error: unknown) => {
      watchingSince = undefined;
      throw error;
    });
    const now = clock.now().getTime();
    watchingSince ??= now;
    if (alive > 0) return endMachineAlert(db, "no_worker");
    if (Math.min(now - watchingSince, silentForMs ?? Infinity) < GRACE_MS) return;

    const since = lastSeenAt?.toISOString() ?? null;
    await raiseMachineAlert(db, { kind: "no_worker", subjectId: "", since, episode: since ?? "never" });
  };
}

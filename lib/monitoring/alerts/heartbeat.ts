import { randomUUID } from "node:crypto";
import { SECOND } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Services } from "@/lib/base/process/services";
import { repeat, type Repeating } from "@/lib/base/repeat";

const BEAT_EVERY_MS = 3 * SECOND;
const ALIVE_FOR_SECONDS = 15;

export interface WorkerPresence {
  alive: number;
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
      INSERT INTO worker_heartbeats (id, beat_at) VALUES (${id}::uuid, now()) ON CONFLICT (id) DO UPDATE SET beat_at = now()`,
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
    SELECT count(*) FILTER (WHERE stopped_at IS NULL AND beat_at > now() - make_interval(secs => ${ALIVE_FOR_SECONDS}))::int AS alive,
      max(beat_at) AS "lastSeenAt", date_part('epoch', now() - max(beat_at)) * 1000 AS "silentForMs"
    FROM worker_heartbeats`;
  return presence;
}

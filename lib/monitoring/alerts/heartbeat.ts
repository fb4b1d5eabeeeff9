import { randomUUID } from "node:crypto";
import { raiseAlert } from "@/lib/base/alerting/raise-alert";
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

/** Long enough for a worker to be restarted. */
const GRACE_MS = 30 * SECOND;

/**
 * Makes a check that tells every workspace when no worker runs. Only time in which this process could read the
 * database counts: after a restart or an outage, the workers need a moment too.
 */
export function workerCheck({ db, clock }: Services): () => Promise<void> {
  let watchingSince: number | undefined;
  return async () => {
    const { lastSeenAt, silentForMs } = await workerPresence(db).catch((error: unknown) => {
      watchingSince = undefined;
      throw error;
    });
    const now = clock.now().getTime();
    watchingSince ??= now;
    if (Math.min(now - watchingSince, silentForMs ?? Infinity) < GRACE_MS) return;

    const since = lastSeenAt?.toISOString() ?? null;
    const finding = { kind: "no_worker", subjectId: "", since, episode: since ?? "never" } as const;
    for (const { id } of await db.workspace.findMany({ select: { id: true } }))
      await raiseAlert(db, { ...finding, workspaceId: id });
  };
}

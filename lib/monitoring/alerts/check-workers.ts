import { raiseAlert } from "@/lib/base/alerting/raise-alert";
import { SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { workerPresence } from "./heartbeat";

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

import { purgeIdempotencyKeys } from "@/lib/access/idempotency/forget-answers";
import { purgeExpiredCredentials } from "@/lib/access/sign-in/purge-expired";
import { HOUR, MINUTE } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { purgeTasks } from "@/lib/base/tasks/tasks";
import { onTrustedTime } from "@/lib/base/time/trusted-time";
import { purge, PURGE_EVERY_MS } from "@/lib/data/retention/purge";
import { SETTLE_EVERY_MS, settleReplays } from "@/lib/delivery/replays/read-replays";
import { REMOVE_EVERY_MS, removeExpiredFiles } from "@/lib/inbox/media/discard";
import { checkDueRoutes } from "@/lib/ingest/connections/check-routes";
import { purgeAlerts } from "@/lib/monitoring/alerts/list-alerts";
import { purgeStats } from "@/lib/monitoring/stats/purge-stats";

export interface Chore {
  name: string;
  everyMs: number;
  /** Must be safe to run twice at once, and to be cut off at any point. */
  run(services: Services): Promise<unknown>;
}

const deleting =
  (run: Chore["run"]): Chore["run"] =>
  async (services) =>
    run(await onTrustedTime(services));

/** Recurring work. Each is a BullMQ job scheduler, so one worker runs it however many there are. */
export const CHORES: Chore[] = [
  { name: "settle-replays", everyMs: SETTLE_EVERY_MS, run: settleReplays },
  { name: "check-routes", everyMs: MINUTE, run: checkDueRoutes },
  { name: "purge-alerts", everyMs: HOUR, run: deleting(purgeAlerts) },
  { name: "purge-tasks", everyMs: HOUR, run: deleting(purgeTasks) },
  { name: "purge-stats", everyMs: 10 * MINUTE, run: deleting(purgeStats) },
  { name: "purge", everyMs: PURGE_EVERY_MS, run: purge },
  { name: "remove-files", everyMs: REMOVE_EVERY_MS, run: removeExpiredFiles },
  { name: "purge-credentials", everyMs: 10 * MINUTE, run: deleting(purgeExpiredCredentials) },
  { name: "purge-idempotency-keys", everyMs: MINUTE, run: deleting(purgeIdempotencyKeys) },
];

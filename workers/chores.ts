import { purgeAlerts } from "@/lib/alerts/purge-alerts";
import { purgeExpiredCredentials } from "@/lib/auth/purge-expired";
import { checkDueRoutes } from "@/lib/connections/check-routes";
import { HOUR, MINUTE } from "@/lib/core/clock";
import { purgeIdempotencyKeys } from "@/lib/idempotency/purge-expired";
import type { Services } from "@/lib/infra/services";
import { SETTLE_EVERY_MS, settleReplays } from "@/lib/replays/settle-replays";
import { purge, PURGE_EVERY_MS } from "@/lib/retention/purge";
import { purgeStats } from "@/lib/stats/purge-stats";

export interface Chore {
  name: string;
  everyMs: number;
  /** Must be safe to run twice at once, and to be cut off at any point. */
  run(services: Services): Promise<unknown>;
}

/** Recurring work. Each is a BullMQ job scheduler, so one worker runs it however many there are. */
export const CHORES: Chore[] = [
  { name: "settle-replays", everyMs: SETTLE_EVERY_MS, run: settleReplays },
  { name: "check-routes", everyMs: MINUTE, run: checkDueRoutes },
  { name: "purge-alerts", everyMs: HOUR, run: purgeAlerts },
  { name: "purge-stats", everyMs: 10 * MINUTE, run: purgeStats },
  { name: "purge", everyMs: PURGE_EVERY_MS, run: purge },
  { name: "purge-credentials", everyMs: 10 * MINUTE, run: purgeExpiredCredentials },
  { name: "purge-idempotency-keys", everyMs: MINUTE, run: purgeIdempotencyKeys },
];

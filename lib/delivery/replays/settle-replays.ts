import { SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { cancelUnfinished } from "./cancel-replay";
import { tally } from "./tally";

export const SETTLE_EVERY_MS = 30 * SECOND;

/** Keeps the final counts of replays that have ended, and completes a cancellation that a crash cut short. */
export async function settleReplays(services: Services): Promise<void> {
  const { db } = services;
  for (const replay of await db.replay.findMany({ where: { finishedAt: null } })) {
    if (replay.cancelledAt) await cancelUnfinished(services, replay);
    const counted = await tally(db, replay);
    if (counted.finishedAt) await db.replay.updateMany({ where: { id: replay.id }, data: counted });
  }
}

import { after, DAY } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";

const KEPT_MS = 90 * DAY;

/** A topic with an episode stays while its subject does, or a condition that still lasts would be told again. */
export async function purgeAlerts({ db, clock }: Services): Promise<void> {
  const cutoff = after(clock.now(), -KEPT_MS);
  await db.alert.deleteMany({ where: { createdAt: { lt: cutoff } } });
  await db.mail.deleteMany({ where: { finishedAt: { lt: cutoff } } });
  await db.$executeRaw`
    DELETE FROM alert_topics WHERE untold = 0 AND quiet_until < ${cutoff}
      AND (episode IS NULL OR subject_id NOT IN (SELECT id::text FROM endpoints UNION ALL SELECT id FROM sources))`;
  await db.$executeRaw`DELETE FROM worker_heartbeats WHERE beat_at < now() - interval '1 day'`;
}

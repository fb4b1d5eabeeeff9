import { after } from "@/lib/base/clock";
import { NOBODY } from "@/lib/base/counting/measures";
import type { Services } from "@/lib/base/process/services";
import { BUCKETS, HOURS_KEPT_MS } from "./buckets";

const BATCH = 5000;

/** What can no longer be replayed needs no attention. Gives the number of letters dropped. */
async function dropStaleLetters({ db, clock }: Services): Promise<number> {
  const now = clock.now();
  const [row] = await db.$queryRaw<{ dropped: number }[]>`
    WITH dropped AS (
      DELETE FROM dead_letters WHERE ctid = ANY (ARRAY(
        SELECT letter.ctid FROM dead_letters letter JOIN workspaces ON workspaces.id = letter.workspace_id
        WHERE NOT EXISTS (SELECT FROM endpoints WHERE id = letter.endpoint_id) OR NOT EXISTS (
          SELECT FROM events WHERE workspace_id = letter.workspace_id AND seq = letter.event_seq AND data IS NOT NULL
            AND created_at > ${now}::timestamptz - make_interval(days => retention_days) OFFSET 0)
        LIMIT ${BATCH} FOR UPDATE OF letter SKIP LOCKED
      ))
      RETURNING *
    ),
    counted AS (
      INSERT INTO stat_deltas (workspace_id, endpoint_id, at, measure, amount)
      SELECT workspace_id, endpoint_id, ${now}, 'unresolved', -count(*) FROM dropped WHERE NOT dismissed GROUP BY 1, 2
    )
    SELECT count(*)::int AS dropped FROM dropped`;
  return row?.dropped ?? 0;
}

export async function purgeStats(services: Services): Promise<void> {
  const { db, clock } = services;
  while ((await dropStaleLetters(services)) === BATCH);
  for (const { id: workspaceId } of await db.workspace.findMany({ select: { id: true } })) {
    const OR = BUCKETS.map(({ widthMs, keptMs }) => ({
      widthMs,
      startsAt: { lt: after(clock.now(), -keptMs) },
    }));
    await db.statBucket.deleteMany({ where: { workspaceId, OR } });
  }
  await db.$executeRaw`
    DELETE FROM stat_tallies WHERE at < ${after(clock.now(), -HOURS_KEPT_MS)} AND endpoint_id <> ${NOBODY}::uuid
      AND endpoint_id NOT IN (SELECT id FROM endpoints)`;
}

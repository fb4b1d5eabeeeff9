import { after } from "@/lib/base/clock";
import { Counter } from "@/lib/base/counting/counter";
import { NOBODY } from "@/lib/base/counting/measures";
import type { Transaction } from "@/lib/base/db/database";
import { write } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { labelsOf } from "@/lib/log/store/read";
import { firstKeptSeq, type Log } from "@/lib/log/store/retention-window";
import { BUCKETS, HOURS_KEPT_MS } from "./buckets";

const BATCH = 5000;

/** What can no longer be replayed needs no attention. Gives the number of letters dropped. */
async function dropStaleLetters(log: Log): Promise<number> {
  const { db, clock, workspaceId } = log;
  const dropped = await db.$queryRaw<{ endpointId: string; dismissed: boolean }[]>`
    DELETE FROM dead_letters WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM dead_letters letter
      WHERE workspace_id = ${workspaceId}::uuid AND (
        event_seq < ${await firstKeptSeq(log)}::bigint
        OR NOT EXISTS (SELECT FROM endpoints WHERE id = letter.endpoint_id)
        OR NOT EXISTS (SELECT FROM ${labelsOf(workspaceId)} e WHERE seq = letter.event_seq AND NOT "isErased" OFFSET 0))
      LIMIT ${BATCH} FOR UPDATE SKIP LOCKED
    ))
    RETURNING endpoint_id AS "endpointId", dismissed`;
  const counter = new Counter(workspaceId);
  const now = clock.now().getTime();
  for (const { endpointId, dismissed } of dropped)
    if (!dismissed) counter.add(endpointId, now, "unresolved", -1);
  await write(db, counter.toSql());
  return dropped.length;
}

export async function purgeStats({ db, clock }: Services): Promise<void> {
  for (const { workspaceId } of await db.deadLetter.groupBy({ by: ["workspaceId"] })) {
    const drop = (transaction: Transaction): Promise<number> =>
      dropStaleLetters({ db: transaction, clock, workspaceId });
    while ((await db.$transaction(drop)) === BATCH);
  }
  for (const { widthMs, keptMs } of BUCKETS) {
    await db.$executeRaw`
      DELETE FROM stat_buckets WHERE ctid = ANY (ARRAY(
        SELECT old.ctid FROM workspaces w, LATERAL (
          SELECT ctid FROM stat_buckets
          WHERE workspace_id = w.id AND width_ms = ${widthMs} AND starts_at < ${after(clock.now(), -keptMs)} OFFSET 0) old))`;
  }

  await db.$executeRaw`
    DELETE FROM stat_tallies WHERE at < ${after(clock.now(), -HOURS_KEPT_MS)} AND endpoint_id <> ${NOBODY}::uuid
      AND endpoint_id NOT IN (SELECT id FROM endpoints)`;
}

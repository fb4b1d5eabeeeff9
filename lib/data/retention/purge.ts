import { setTimeout as sleep } from "node:timers/promises";
import { after, DAY, SECOND } from "@/lib/base/clock";
import { raw, sql, type Sql } from "@/lib/base/db/sql";
import { idBoundAt } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { onTrustedTime } from "@/lib/base/time/trusted-time";
import { timeOfEventAfter } from "@/lib/log/store/head";
import { windowStart } from "@/lib/log/store/retention-window";
import { deleteStubs, eraseExpired } from "./expire-events";
import { RETENTION_CHOICES, STUB_DAYS } from "./schemas";

/** The same under every window, so that shortening it cannot wipe the record of who did. */
const AUDIT_DAYS = Math.max(...RETENTION_CHOICES) + STUB_DAYS;
const BATCH_ROWS = 1000;

/** Deletes a batch of old replays and audit entries, and says whether there were any. */
async function deleteHistory(services: Services, workspaceId: string): Promise<boolean> {
  const { db, clock } = services;
  const replaysFrom = after(await windowStart({ ...services, workspaceId }), -STUB_DAYS * DAY);
  const replays = await db.replay.deleteMany({
    where: { workspaceId, id: { lt: idBoundAt("rpl", replaysFrom) } },
    limit: BATCH_ROWS,
  });
  const entries = await db.auditEntry.deleteMany({
    where: { workspaceId, id: { lt: idBoundAt("aud", after(clock.now(), -AUDIT_DAYS * DAY)) } },
    limit: BATCH_ROWS,
  });
  return replays.count + entries.count > 0;
}

export const PURGE_EVERY_MS = 30 * SECOND;

/** A run ends before the next begins, which carries on. */
const RUN_FOR_MS = PURGE_EVERY_MS - 5 * SECOND;
/** Leaves the disk and the processor to ingest between batches. */
const PAUSE_MS = 10;

const STEPS = [eraseExpired, deleteStubs, deleteHistory];

/** One statement, so that workspaces with nothing to purge cost next to nothing. It errs towards those that have some. */
function workspacesWithOld({ hotSql, clock }: Services): Promise<{ id: string }[]> {
  const now = clock.now();
  const firstEventAfter = (seq: Sql): Sql => timeOfEventAfter(sql`w.id`, seq);
  const oldest = (table: string): Sql =>
    sql`(SELECT created_at FROM ${raw(table)} WHERE workspace_id = w.id ORDER BY id LIMIT 1)`;
  return hotSql.$queryRaw`
    SELECT w.id FROM workspaces w LEFT JOIN purge_marks m ON m.workspace_id = w.id,
      greatest(m.expired_before, ${now}::timestamptz - w.retention_days * interval '24 hours') window_start
    WHERE w.deleted_at IS NULL AND (
      ${firstEventAfter(sql`coalesce(m.erased_seq, 0)`)} < window_start
      OR least(${firstEventAfter(sql`0`)}, ${oldest("replays")}) < window_start - ${STUB_DAYS}::int * interval '24 hours'
      OR ${oldest("audit_entries")} < ${after(now, -AUDIT_DAYS * DAY)})`;
}

/** Takes a batch of each step in each workspace in turn, so that a large purge delays no other. */
export async function purge(services: Services): Promise<void> {
  const endsAt = performance.now() + RUN_FOR_MS;
  const workspaces = await workspacesWithOld(services);
  const turns = workspaces.map(({ id }) => id);
  for (let id = turns.shift(); id; id = turns.shift()) {
    if (!(await takeTurn(services, id)) || performance.now() > endsAt) continue;
    turns.push(id);
    await sleep(PAUSE_MS);
  }
}

async function takeTurn(services: Services, workspaceId: string): Promise<boolean> {
  let didWork = false;
  try {
    const trusted = await onTrustedTime(services, workspaceId);
    for (const step of STEPS) if (await step(trusted, workspaceId)) didWork = true;
    return didWork;
  } catch (err) {
    services.log.error({ err, workspace_id: workspaceId }, "A purge failed, and will be tried again");
    return false;
  }
}

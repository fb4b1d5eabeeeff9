import { setTimeout as sleep } from "node:timers/promises";
import { after, DAY, SECOND } from "@/lib/base/clock";
import { idBoundAt } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { onTrustedTime } from "@/lib/base/time/trusted-time";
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

/** Takes a batch of each step in each workspace in turn, so that a large purge delays no other. */
export async function purge(services: Services): Promise<void> {
  const endsAt = performance.now() + RUN_FOR_MS;
  const workspaces = await services.db.workspace.findMany({ select: { id: true } });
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

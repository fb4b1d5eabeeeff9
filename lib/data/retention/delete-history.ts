import { after, DAY } from "@/lib/base/clock";
import { idBoundAt } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { windowStart } from "@/lib/log/events/retention-window";
import { RETENTION_CHOICES, STUB_DAYS } from "./schemas";

/** The same under every window, so that shortening it cannot wipe the record of who did. */
const AUDIT_DAYS = Math.max(...RETENTION_CHOICES) + STUB_DAYS;
const BATCH_ROWS = 1000;

/** Deletes a batch of old replays and audit entries, and says whether there were any. */
export async function deleteHistory(services: Services, workspaceId: string): Promise<boolean> {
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

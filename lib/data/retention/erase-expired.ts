import type { Services } from "@/lib/base/process/services";
import { windowStart } from "@/lib/log/events/retention-window";
import { firstSeqAt } from "@/lib/log/events/seq-at";
import { alertOfCancelled, cancelExpired } from "./cancel-expired";
import { ERASERS } from "./erasers";
import { nextBatch } from "./seq-range";

/** Turns the next batch of expired events into stubs, and says whether there was one. */
export async function eraseExpired(services: Services, workspaceId: string): Promise<boolean> {
  const { db } = services;
  const start = await windowStart({ ...services, workspaceId });
  const erasedSeq = Number((await db.purgeMark.findUnique({ where: { workspaceId } }))?.erasedSeq ?? 0);
  const range = nextBatch(workspaceId, erasedSeq + 1, await firstSeqAt(db, workspaceId, start));
  if (!range) return false;

  // Committed first, so that a window lengthened from here on cannot cover anything half erased.
  await db.$executeRaw`
    INSERT INTO purge_marks (workspace_id, expired_before) VALUES (${workspaceId}::uuid, ${start})
    ON CONFLICT (workspace_id) DO UPDATE SET expired_before = greatest(purge_marks.expired_before, excluded.expired_before)`;
  await cancelExpired(services, range);
  await db.$transaction(async (transaction) => {
    const claimed = await transaction.purgeMark.updateMany({
      where: { workspaceId, erasedSeq },
      data: { erasedSeq: range.lastSeq },
    });
    if (claimed.count === 0) return;
    await alertOfCancelled(transaction, range);
    for (const erase of ERASERS) await erase(transaction, range);
  });
  return true;
}

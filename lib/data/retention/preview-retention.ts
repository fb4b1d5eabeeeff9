import type { Context } from "@/lib/access/context";
import { firstKeptSeq, windowStartOf } from "@/lib/log/events/retention-window";
import { firstSeqAt } from "@/lib/log/events/seq-at";
import type { RetentionDays, RetentionPreview } from "./schemas";

/** What a window of this length would erase beyond what has expired already. It changes nothing. */
export async function previewRetention(
  context: Context,
  retentionDays: RetentionDays,
): Promise<RetentionPreview> {
  const { db, clock, workspaceId } = context;
  const mark = await db.purgeMark.findUnique({ where: { workspaceId } });
  const start = windowStartOf({ retentionDays, expiredBefore: mark?.expiredBefore ?? null }, clock.now());
  const [keptNow, keptThen] = await Promise.all([firstKeptSeq(context), firstSeqAt(db, workspaceId, start)]);
  const endpoints = await db.endpoint.findMany({ where: { workspaceId }, select: { id: true } });
  return {
    retention_days: retentionDays,
    window_starts_at: start.toISOString(),
    events_erased: Math.max(0, keptThen - keptNow),
    deliveries_cancelled: await db.backlogEntry.count({
      where: { endpointId: { in: endpoints.map(({ id }) => id) }, eventSeq: { gte: keptNow, lt: keptThen } },
    }),
  };
}

import { after, DAY } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { windowStart } from "@/lib/log/events/retention-window";
import { firstSeqAt } from "@/lib/log/events/seq-at";
import { cancelExpired } from "./cancel-expired";
import { STUB_DAYS } from "./schemas";
import { deliveryIdsOf, nextBatch } from "./seq-range";

/** Deletes the next batch of old stubs with their deliveries and attempts, and says whether there was one. */
export async function deleteStubs(services: Services, workspaceId: string): Promise<boolean> {
  const { db } = services;
  const mark = await db.purgeMark.findUnique({ where: { workspaceId } });
  const oldest =
    mark &&
    (await db.event.findFirst({ where: { workspaceId }, orderBy: { seq: "asc" }, select: { seq: true } }));
  if (!oldest) return false;
  const keepFrom = after(await windowStart({ ...services, workspaceId }), -STUB_DAYS * DAY);
  const endSeq = Math.min(await firstSeqAt(db, workspaceId, keepFrom), Number(mark.erasedSeq) + 1);
  const range = nextBatch(workspaceId, Number(oldest.seq), endSeq);
  if (!range) return false;

  // A replay to a paused endpoint may have been stored in the moment that its event was erased.
  await cancelExpired(services, range);
  const seqs = { gte: range.firstSeq, lte: range.lastSeq };
  await db.$transaction([
    db.$executeRaw`DELETE FROM attempts WHERE delivery_id = ANY (${deliveryIdsOf(range)})`,
    db.delivery.deleteMany({ where: { workspaceId, eventSeq: seqs } }),
    db.event.deleteMany({ where: { workspaceId, seq: seqs } }),
  ]);
  return true;
}

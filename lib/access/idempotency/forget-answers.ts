import type { Transaction } from "@/lib/base/db/database";
import type { Services } from "@/lib/base/process/services";

/**
 * Erases the stored answers that name any of `ids`, or else all of the workspace's. Their keys stay used,
 * so a repeated request still does not run again.
 */
export async function dropStoredAnswers(
  transaction: Transaction,
  workspaceId: string,
  ids?: readonly string[],
): Promise<void> {
  await transaction.idempotentRequest.updateMany({
    where: { workspaceId, erased: false, mentions: ids && { hasSome: [...ids] } },
    data: { erased: true, sealedAnswer: null, mentions: [] },
  });
}

export async function purgeIdempotencyKeys({ db, clock }: Services): Promise<void> {
  await db.idempotentRequest.deleteMany({ where: { expiresAt: { lte: clock.now() } } });
}

import type { Services } from "@/lib/infra/services";

export async function purgeIdempotencyKeys({ db, clock }: Services): Promise<void> {
  await db.idempotentRequest.deleteMany({ where: { expiresAt: { lte: clock.now() } } });
}

import type { Services } from "@/lib/base/process/services";

export async function purgeExpiredCredentials({ db, clock }: Services): Promise<void> {
  const now = clock.now();
  const where = { expiresAt: { lte: now } };
  await db.login.deleteMany({ where });
  await db.passwordReset.deleteMany({ where });
  await db.invitation.deleteMany({ where });
  await db.rateLimit.deleteMany({ where: { endsAt: { lte: now } } });
}

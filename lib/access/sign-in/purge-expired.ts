import { after, DAY } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";

/** For so long after its end, a link's page can still say whom to ask for another. */
const KEEP_PORTAL_LINKS_MS = 90 * DAY;

export async function purgeExpiredCredentials({ db, clock }: Services): Promise<void> {
  const now = clock.now();
  const where = { expiresAt: { lte: now } };
  await db.login.deleteMany({ where });
  await db.passwordReset.deleteMany({ where });
  await db.invitation.deleteMany({ where });
  await db.clientFile.deleteMany({ where });
  await db.portalLink.deleteMany({ where: { expiresAt: { lte: after(now, -KEEP_PORTAL_LINKS_MS) } } });
  await db.rateLimit.deleteMany({ where: { endsAt: { lte: now } } });
}

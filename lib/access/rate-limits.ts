import { after, SECOND } from "@/lib/base/clock";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { hashToken } from "./tokens";

export interface Limit {
  key: string;
  max: number;
  windowMs: number;
  /** Says what there was too much of. The time to wait is added. */
  refusal: string;
}

function describeWait(seconds: number): string {
  return seconds > 90 ? `${Math.ceil(seconds / 60)} minutes` : `${seconds} second${seconds === 1 ? "" : "s"}`;
}

/** Counts one use, in the database so that all processes share the count, and refuses it if it is one too many. */
export async function spend({ db, clock }: Services, { key, max, windowMs, refusal }: Limit): Promise<void> {
  const now = clock.now();
  const [window] = await db.$queryRaw<{ count: number; endsAt: Date }[]>`
    INSERT INTO rate_limits AS old (key, count, ends_at) VALUES (${hashToken(key)}, 1, ${after(now, windowMs)})
    ON CONFLICT (key) DO UPDATE SET
      count = CASE WHEN old.ends_at > ${now} THEN LEAST(old.count, ${max}) + 1 ELSE 1 END,
      ends_at = CASE WHEN old.ends_at > ${now} THEN old.ends_at ELSE excluded.ends_at END
    RETURNING count, ends_at AS "endsAt"`;
  if (!window || window.count <= max) return;
  const seconds = Math.ceil((window.endsAt.getTime() - now.getTime()) / SECOND);
  throw new PosternError("rate_limited", `${refusal} Try again in ${describeWait(seconds)}.`, {
    retry_after_seconds: seconds,
  });
}

/** Takes back one use of each, for an attempt that turned out not to count. */
export async function refund({ db }: Services, limits: Limit[]): Promise<void> {
  for (const { key } of limits) {
    await db.rateLimit.updateMany({
      where: { key: hashToken(key), count: { gt: 0 } },
      data: { count: { decrement: 1 } },
    });
  }
}

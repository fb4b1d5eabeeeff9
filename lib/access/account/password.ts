import { isPassword } from "@/lib/access/password-hashes";
import { refund, spend, type Limit } from "@/lib/access/rate-limits";
import { after, MINUTE } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import { emailAddress } from "@/lib/base/input";
import type { Services } from "@/lib/base/process/services";

const GUESS_WINDOW_MS = 15 * MINUTE;

/**
 * The tightest limit is on the pair, so that a stranger's guesses do not soon lock the real person out. A reset is the
 * way out of any lock-out: the account's counts start anew, and for one window guesses at other accounts do not bar it.
 */
function guessLimits(email: string, from: string, resetAt: Date | undefined, now: Date): Limit[] {
  const window = { windowMs: GUESS_WINDOW_MS, refusal: "There were too many wrong passwords." };
  const account = `${email} since ${resetAt?.getTime() ?? 0}`;
  const isJustReset = resetAt !== undefined && now < after(resetAt, GUESS_WINDOW_MS);
  return [
    { key: `guesses at ${account} from ${from}`, max: 10, ...window },
    ...(isJustReset ? [] : [{ key: `guesses from ${from}`, max: 50, ...window }]),
    { key: `guesses at ${account}`, max: 100, ...window },
  ];
}

/** The user's id, if the password is theirs. A guess is counted first, so that many at once gain nothing. */
export async function checkPassword(
  services: Services,
  guess: { email: unknown; password: unknown; from: string },
): Promise<string | undefined> {
  const email = emailAddress.safeParse(guess.email).data;
  if (!email || typeof guess.password !== "string") return undefined;
  const user = await services.db.user.findUnique({ where: { email } });
  const limits = guessLimits(email, guess.from, user?.resetAt ?? undefined, services.clock.now());
  for (const limit of limits) await spend(services, limit);
  if (!(await isPassword(guess.password, user?.passwordHash))) return undefined;
  await refund(services, limits);
  return user?.id;
}

/** Also ends the person's reset links, and their logins other than `keepLoginId`. Gives their email address. */
export async function replacePassword(
  transaction: Transaction,
  userId: string,
  {
    keepLoginId,
    ...data
  }: { passwordHash: string | null; emailProven?: true; resetAt?: Date; keepLoginId?: string },
): Promise<{ email: string }> {
  const { email } = await transaction.user.update({ where: { id: userId }, data });
  await transaction.login.deleteMany({ where: { userId, id: { not: keepLoginId } } });
  await transaction.passwordReset.deleteMany({ where: { userId } });
  return { email };
}

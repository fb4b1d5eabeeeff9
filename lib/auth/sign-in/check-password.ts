import { MINUTE } from "@/lib/core/clock";
import { emailAddress } from "@/lib/core/input";
import type { Services } from "@/lib/infra/services";
import { isPassword } from "../passwords";
import { type Limit, refund, spend } from "../rate-limits";

/** The tightest limit is on the pair, so that a stranger's guesses do not soon lock the real person out. */
function guessLimits(email: string, from: string): Limit[] {
  const window = { windowMs: 15 * MINUTE, refusal: "There were too many wrong passwords." };
  return [
    { key: `guesses at ${email} from ${from}`, max: 10, ...window },
    { key: `guesses from ${from}`, max: 50, ...window },
    { key: `guesses at ${email}`, max: 100, ...window },
  ];
}

/** The user's id, if the password is theirs. A guess is counted first, so that many at once gain nothing. */
export async function checkPassword(
  services: Services,
  guess: { email: unknown; password: unknown; from: string },
): Promise<string | undefined> {
  const email = emailAddress.safeParse(guess.email).data;
  if (!email || typeof guess.password !== "string") return undefined;
  const limits = guessLimits(email, guess.from);
  for (const limit of limits) await spend(services, limit);
  const user = await services.db.user.findUnique({ where: { email } });
  if (!(await isPassword(guess.password, user?.passwordHash))) return undefined;
  await refund(services, limits);
  return user?.id;
}

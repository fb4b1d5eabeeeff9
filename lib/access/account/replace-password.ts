import type { Transaction } from "@/lib/base/db/database";

/** Ends whatever the old password opened, except the one login to keep. Gives the person's address. */
export async function replacePassword(
  transaction: Transaction,
  userId: string,
  { keepLoginId, ...data }: { passwordHash: string | null; emailProven?: true; keepLoginId?: string },
): Promise<{ email: string }> {
  const { email } = await transaction.user.update({ where: { id: userId }, data });
  await transaction.login.deleteMany({ where: { userId, id: { not: keepLoginId } } });
  await transaction.passwordReset.deleteMany({ where: { userId } });
  return { email };
}

import { auditAccount } from "@/lib/access/audit/record-audit";
import type { PersonContext } from "@/lib/access/context";
import { hashPassword } from "@/lib/access/password-hashes";
import { refuseIfChanged } from "@/lib/base/changed-elsewhere";
import { invalidField } from "@/lib/base/errors";
import { checkPassword, replacePassword } from "./password";
import type { Account, ChangePasswordInput, UpdateMeInput } from "./schemas";

export function updateAccount(person: PersonContext, { name, expected }: UpdateMeInput): Promise<Account> {
  const { db, userId } = person;
  return db.$transaction(async (transaction) => {
    await transaction.$executeRaw`SELECT FROM users WHERE id = ${userId} FOR NO KEY UPDATE`;
    const shown = await transaction.user.findUniqueOrThrow({ where: { id: userId }, select: { name: true } });
    refuseIfChanged(shown, expected, { name });
    await auditAccount(transaction, person, { userId, action: "account.updated" });
    return transaction.user.update({ where: { id: userId }, data: { name }, select: { email: true } });
  });
}

export async function changePassword(person: PersonContext, input: ChangePasswordInput): Promise<Account> {
  const { db, userId, loginId } = person;
  const { email } = await db.user.findUniqueOrThrow({ where: { id: userId } });
  if (!(await checkPassword(person, { email, password: input.current_password, from: loginId }))) {
    throw invalidField("current_password", "That is not your password.");
  }
  const passwordHash = await hashPassword(input.new_password);
  return db.$transaction(async (transaction) => {
    await auditAccount(transaction, person, { userId, action: "account.password_changed" });
    return replacePassword(transaction, userId, { passwordHash, keepLoginId: loginId });
  });
}

import { auditAccount } from "@/lib/access/audit/record-audit";
import type { VisitorContext } from "@/lib/access/context";
import { hashPassword } from "@/lib/access/password-hashes";
import { spend } from "@/lib/access/rate-limits";
import { hashToken, newToken } from "@/lib/access/tokens";
import { after, HOUR } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { User } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { enqueueMail } from "@/lib/base/mail/outbox";
import type { Services } from "@/lib/base/process/services";
import { replacePassword } from "./password";
import type { Account, ResetPasswordInput } from "./schemas";

/** No secret key is among them, so the command line needs only the database. */
export type ResetServices = Pick<Services, "db" | "clock"> & { config: { publicUrl: string } };

async function newResetLink(
  transaction: Transaction,
  { clock, config }: ResetServices,
  userId: string,
): Promise<string> {
  const token = newToken();
  await transaction.passwordReset.create({
    data: { tokenHash: hashToken(token), userId, expiresAt: after(clock.now(), HOUR) },
  });
  return `${config.publicUrl}/reset-password?token=${token}`;
}

/** Answers alike whether or not the address has an account. */
export async function mailResetLink(visitor: VisitorContext, email: string): Promise<Account> {
  const window = { windowMs: HOUR, refusal: "Too many reset links were asked for." };
  await spend(visitor, { key: `resets from ${visitor.clientAddress}`, max: 20, ...window });
  await spend(visitor, { key: `resets of ${email}`, max: 5, ...window });
  await visitor.db.$transaction(async (transaction) => {
    // Someone who only uses single sign-on must not get a way round the provider.
    const user = await transaction.user.findUnique({ where: { email, passwordHash: { not: null } } });
    if (!user) return;
    await enqueueMail(transaction, visitor, {
      to: [email],
      subject: "Reset your Postern password",
      paragraphs: [`Someone asked to reset the password of ${email}. If it was not you, ignore this email.`],
      action: { label: "Choose a new password", url: await newResetLink(transaction, visitor, user.id) },
      footer: "The link works once, for an hour.",
    });
  });
  return { email };
}

/**
 * For whoever runs the server, and so needs no mail. It also frees the account for a new identity in Entra ID.
 * Gives nothing if the address has no account.
 */
export function issueResetLink(services: ResetServices, email: string): Promise<string | undefined> {
  return services.db.$transaction(async (transaction) => {
    const user = await transaction.user.findUnique({ where: { email } });
    if (!user) return undefined;
    await transaction.user.update({ where: { id: user.id }, data: { entraId: null } });
    await auditAccount(transaction, services, {
      userId: user.id,
      action: "account.reset_link_issued",
      actor: { type: "system", id: null, name: "postern reset-password" },
    });
    return newResetLink(transaction, services, user.id);
  });
}

function noSuchLink(): PosternError {
  return new PosternError("not_found", "This link was used or has expired. Ask for a new one.");
}

async function userOfLink({ db, clock }: ResetServices, token: string): Promise<User> {
  const reset = await db.passwordReset.findUnique({
    where: { tokenHash: hashToken(token), expiresAt: { gt: clock.now() } },
    include: { user: true },
  });
  if (!reset) throw noSuchLink();
  return reset.user;
}

export async function previewReset(services: ResetServices, token: string): Promise<Account> {
  return { email: (await userOfLink(services, token)).email };
}

export async function resetPassword(
  services: ResetServices,
  { token, password }: ResetPasswordInput,
): Promise<Account> {
  const { db, clock } = services;
  const { id: userId } = await userOfLink(services, token);
  const passwordHash = await hashPassword(password);
  return db.$transaction(async (transaction) => {
    const { count } = await transaction.passwordReset.deleteMany({ where: { tokenHash: hashToken(token) } });
    if (count === 0) throw noSuchLink();
    await auditAccount(transaction, services, { userId, action: "account.password_reset" });
    return replacePassword(transaction, userId, { passwordHash, emailProven: true, resetAt: clock.now() });
  });
}

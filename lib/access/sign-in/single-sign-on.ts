import { replacePassword } from "@/lib/access/account/password";
import { personName } from "@/lib/access/account/schemas";
import { auditAccount } from "@/lib/access/audit/record-audit";
import { redeemInvitation } from "@/lib/access/invitations/accept-invitation";
import { newId } from "@/lib/base/ids";
import { emailAddress } from "@/lib/base/input";
import type { Services } from "@/lib/base/process/services";

export interface Claims {
  email?: unknown;
  email_verified?: unknown;
  name?: unknown;
}

export type Admission = { userId: string } | { refusal: "email_not_verified" | "not_invited" };

/** The provider says who someone is. Only an account or an invitation under that address lets them in. */
export async function admit(services: Services, claims: Claims): Promise<Admission> {
  const email = emailAddress.safeParse(claims.email).data;
  // Some providers send the boolean as a string.
  if (!email || String(claims.email_verified) !== "true") return { refusal: "email_not_verified" };
  const now = services.clock.now();
  return services.db.$transaction(async (transaction) => {
    const user = await transaction.user.findUnique({ where: { email } });
    if (user && !user.emailProven) {
      // Whoever held the invitation link chose that password, and it may not have been this person.
      await replacePassword(transaction, user.id, { passwordHash: null, emailProven: true });
      await auditAccount(transaction, services, { userId: user.id, action: "account.password_removed" });
    }
    if (user) return { userId: user.id };

    const invitations = await transaction.invitation.findMany({ where: { email, expiresAt: { gt: now } } });
    if (invitations.length === 0) return { refusal: "not_invited" };
    const { id } = await transaction.user.create({
      data: { id: newId("usr", now), email, name: personName.safeParse(claims.name).data, createdAt: now },
    });
    for (const invitation of invitations) await redeemInvitation(transaction, services, invitation, id);
    return { userId: id };
  });
}

import { replacePassword } from "@/lib/access/account/password";
import { personName } from "@/lib/access/account/schemas";
import { auditAccount } from "@/lib/access/audit/record-audit";
import { redeemInvitation } from "@/lib/access/invitations/accept-invitation";
import type { Transaction } from "@/lib/base/db/database";
import { newId } from "@/lib/base/ids";
import { emailAddress } from "@/lib/base/input";
import type { Services } from "@/lib/base/process/services";

export type Claims = Record<string, unknown>;

export type Admission =
  | { userId: string }
  | { refusal: "email_not_verified" | "domain_not_verified" | "other_account" | "not_invited" };

interface Identity {
  /** Only an address that the provider vouches for. */
  email: string | undefined;
  name: string | null | undefined;
  /** `tid/oid`: a person's tenant and id in Microsoft Entra ID, which never change. */
  entraId?: string;
}

/** NextAuth has validated the token by then, but hands on only its text. */
export function claimsOf(idToken: string | undefined): Claims {
  const payload = idToken?.split(".")[1];
  return payload ? JSON.parse(Buffer.from(payload, "base64url").toString()) : {};
}

/**
 * Entra ID sends no `email_verified`, and its `email`, `upn` and `preferred_username` can be edited. Only `xms_edov`, in
 * the ID token, says that the address's domain is the tenant's own. Some providers send a boolean as a string.
 */
function identityOf(userinfo: Claims, idToken: Claims): Identity {
  const name = personName.safeParse(userinfo.name).data;
  const addressIn = ({ email }: Claims): string | undefined => emailAddress.safeParse(email).data;
  if (String(userinfo.email_verified) === "true") return { email: addressIn(userinfo), name };
  const { tid, oid, xms_edov } = idToken;
  if (typeof tid !== "string" || typeof oid !== "string") return { email: undefined, name };
  const email = /^(true|1)$/i.test(String(xms_edov)) ? addressIn(idToken) : undefined;
  return { email, name, entraId: `${tid}/${oid}` };
}

const tenantOf = (entraId: string): string | undefined => entraId.split("/")[0];

async function joinByInvitation(
  transaction: Transaction,
  services: Services,
  identity: Identity & { email: string },
): Promise<Admission> {
  const now = services.clock.now();
  const invitations = await transaction.invitation.findMany({
    where: { email: identity.email, expiresAt: { gt: now } },
  });
  if (invitations.length === 0) return { refusal: "not_invited" };
  const { id } = await transaction.user.create({
    data: { id: newId("usr", now), ...identity, createdAt: now },
  });
  for (const invitation of invitations) await redeemInvitation(transaction, services, invitation, id);
  return { userId: id };
}

/** The provider says who someone is. Only an account or an invitation under that address lets them in. */
export async function admit(services: Services, userinfo: Claims, idToken: Claims = {}): Promise<Admission> {
  const { email, name, entraId } = identityOf(userinfo, idToken);
  const known = entraId && (await services.db.user.findUnique({ where: { entraId } }));
  if (known) return { userId: known.id };
  if (!email) return { refusal: entraId ? "domain_not_verified" : "email_not_verified" };

  return services.db.$transaction(async (transaction) => {
    const user = await transaction.user.findUnique({ where: { email } });
    if (!user) return joinByInvitation(transaction, services, { email, name, entraId });
    if (entraId && entraId !== user.entraId) {
      // Within a tenant an address can pass to a colleague. Another tenant means that the issuer was changed.
      if (user.entraId && tenantOf(user.entraId) === tenantOf(entraId)) return { refusal: "other_account" };
      const { count } = await transaction.user.updateMany({
        where: { id: user.id, OR: [{ entraId: user.entraId }, { entraId }] },
        data: { entraId },
      });
      if (count === 0) return { refusal: "other_account" };
    }
    if (!user.emailProven) {
      // Whoever held the invitation link chose that password, and it may not have been this person.
      await replacePassword(transaction, user.id, { passwordHash: null, emailProven: true });
      await auditAccount(transaction, services, { userId: user.id, action: "account.password_removed" });
    }
    return { userId: user.id };
  });
}

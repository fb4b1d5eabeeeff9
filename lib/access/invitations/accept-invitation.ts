import type { SignedUp } from "@/lib/access/account/schemas";
import type { PersonContext } from "@/lib/access/context";
import { addMember } from "@/lib/access/members/members";
import { hashPassword } from "@/lib/access/password-hashes";
import { hashToken } from "@/lib/access/tokens";
import type { Transaction } from "@/lib/base/db/database";
import type { Invitation } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { showOffer } from "./invitations";
import type { InvitationPreview, SignUpInput } from "./schemas";

function noSuchInvitation(): PosternError {
  return new PosternError(
    "not_found",
    "This invitation was used, withdrawn or has expired. Ask for a new one.",
  );
}

async function openInvitation({ db, clock }: Services, token: string): Promise<Invitation> {
  const invitation = await db.invitation.findUnique({
    where: { tokenHash: hashToken(token), expiresAt: { gt: clock.now() } },
  });
  if (!invitation) throw noSuchInvitation();
  return invitation;
}

export async function redeemInvitation(
  transaction: Transaction,
  services: Services,
  invitation: Invitation,
  userId: string,
): Promise<SignedUp> {
  const { id, email, workspaceId } = invitation;
  const { count } = await transaction.invitation.deleteMany({ where: { id } });
  if (count === 0) throw noSuchInvitation();
  await addMember(transaction, services, { id: userId, email }, invitation);
  return { email, workspace_id: workspaceId };
}

export async function previewInvitation(services: Services, token: string): Promise<InvitationPreview> {
  const { db } = services;
  const invitation = await openInvitation(services, token);
  return {
    ...showOffer(invitation),
    workspace_name: (await db.workspace.findUniqueOrThrow({ where: { id: invitation.workspaceId } })).name,
    has_account: (await db.user.count({ where: { email: invitation.email } })) > 0,
  };
}

export async function acceptInvitation(person: PersonContext, token: string): Promise<SignedUp> {
  const { db, userId } = person;
  const invitation = await openInvitation(person, token);
  if (!(await db.user.findUnique({ where: { id: userId, email: invitation.email } }))) {
    throw new PosternError(
      "forbidden",
      `This invitation is for ${invitation.email}. Sign in with that address.`,
    );
  }
  return db.$transaction((transaction) => redeemInvitation(transaction, person, invitation, userId));
}

/** The inviter has seen the link too, so it never sets the password of an account that exists. */
export async function signUp(services: Services, { token, name, password }: SignUpInput): Promise<SignedUp> {
  const invitation = await openInvitation(services, token);
  const passwordHash = await hashPassword(password);
  const now = services.clock.now();
  const id = newId("usr", now);
  return services.db.$transaction(async (transaction) => {
    const { count } = await transaction.user.createMany({
      data: { id, email: invitation.email, name, passwordHash, emailProven: false, createdAt: now },
      skipDuplicates: true,
    });
    if (count === 0) {
      throw new PosternError(
        "conflict",
        `${invitation.email} has an account. Sign in, then open the link again.`,
      );
    }
    return redeemInvitation(transaction, services, invitation, id);
  });
}

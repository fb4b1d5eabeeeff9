import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { hashToken, newToken } from "@/lib/access/tokens";
import { after, DAY } from "@/lib/base/clock";
import type { Invitation as InvitationRow, Mail } from "@/lib/base/db/generated/client";
import { notFound, PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { enqueueMail } from "@/lib/base/mail/outbox";
import type { Deleted } from "@/lib/base/output";
import { toPage, type Page, type PageQuery } from "@/lib/base/pages";
import type { Invitation, InviteInput, NewInvitation } from "./schemas";

/** What the invited person may see too. */
export function showOffer({
  id,
  email,
  role,
  invitedBy,
  createdAt,
  expiresAt,
}: InvitationRow): Omit<Invitation, "mail"> {
  return {
    id,
    email,
    role,
    invited_by: invitedBy,
    created_at: createdAt.toISOString(),
    expires_at: expiresAt.toISOString(),
  };
}

function showInvitation({ mail, ...invitation }: InvitationRow & { mail: Mail | null }): Invitation {
  return { ...showOffer(invitation), mail: mail && { state: mail.state, last_error: mail.lastError } };
}

export async function listInvitations(
  { db, clock, workspaceId }: Context,
  { limit, cursor }: PageQuery,
): Promise<Page<Invitation>> {
  const invitations = await db.invitation.findMany({
    where: { workspaceId, id: { lt: cursor }, expiresAt: { gt: clock.now() } },
    include: { mail: true },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(invitations.map(showInvitation), limit, ({ id }) => id);
}

const VALID_DAYS = 7;

/** Inviting an address again replaces its earlier link. */
export function invite(context: Context, { email, role }: InviteInput): Promise<NewInvitation> {
  const { db, clock, config, workspaceId, actor } = context;
  const now = clock.now();
  const token = newToken();
  const url = `${config.publicUrl}/invitation?token=${token}`;
  return db.$transaction(async (transaction) => {
    if (await transaction.membership.findFirst({ where: { workspaceId, user: { email } } })) {
      throw new PosternError("conflict", `${email} is a member already. Change their role instead.`);
    }
    const { name } = await transaction.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
    const mailId = await enqueueMail(transaction, context, {
      to: [email],
      subject: `Join ${name} on Postern`,
      paragraphs: [
        `${actor.name} has invited you to a workspace on Postern, a gateway for WhatsApp webhooks.`,
      ],
      facts: [
        ["Workspace", name],
        ["Your role", role],
      ],
      action: { label: "Accept the invitation", url },
      footer: `The link works once, for ${VALID_DAYS} days.`,
    });
    const fields = {
      id: newId("inv", now),
      role,
      tokenHash: hashToken(token),
      invitedBy: actor.name,
      mailId,
      createdAt: now,
      expiresAt: after(now, VALID_DAYS * DAY),
    };
    const invitation = await transaction.invitation.upsert({
      where: { workspaceId_email: { workspaceId, email } },
      create: { workspaceId, email, ...fields },
      update: fields,
      include: { mail: true },
    });
    await recordAudit(transaction, context, {
      action: "invitation.created",
      targetId: invitation.id,
      details: { email, role },
    });
    return { ...showInvitation(invitation), url };
  });
}

export function withdrawInvitation(context: Context, id: string): Promise<Deleted> {
  const where = { id, workspaceId: context.workspaceId };
  return context.db.$transaction(async (transaction) => {
    const invitation = await transaction.invitation.findUnique({ where });
    const { count } = await transaction.invitation.deleteMany({ where });
    if (!invitation || count === 0) throw notFound("invitation");
    await recordAudit(transaction, context, {
      action: "invitation.withdrawn",
      targetId: id,
      details: { email: invitation.email },
    });
    return { id, deleted: true };
  });
}

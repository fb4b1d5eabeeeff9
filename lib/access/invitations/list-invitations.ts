import type { Context } from "@/lib/access/context";
import type { Invitation as InvitationRow } from "@/lib/base/db/generated/client";
import { toPage, type Page, type PageQuery } from "@/lib/base/pages";
import type { Invitation } from "./schemas";

export function showInvitation({
  id,
  email,
  role,
  invitedBy,
  createdAt,
  expiresAt,
}: InvitationRow): Invitation {
  return {
    id,
    email,
    role,
    invited_by: invitedBy,
    created_at: createdAt.toISOString(),
    expires_at: expiresAt.toISOString(),
  };
}

export async function listInvitations(
  { db, clock, workspaceId }: Context,
  { limit, cursor }: PageQuery,
): Promise<Page<Invitation>> {
  const invitations = await db.invitation.findMany({
    where: { workspaceId, id: { lt: cursor }, expiresAt: { gt: clock.now() } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(invitations.map(showInvitation), limit, ({ id }) => id);
}

import { type Page, type PageQuery, toPage } from "@/lib/core/pages";
import type { Invitation as InvitationRow } from "@/lib/infra/db/generated/client";
import type { Context } from "../context";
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

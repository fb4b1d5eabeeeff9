import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { lockWorkspace } from "@/lib/access/lock-workspace";
import type { Actor } from "@/lib/access/permissions";
import { hashToken, newToken } from "@/lib/access/tokens";
import { after, SECOND } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { PortalLink as PortalLinkRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { findClient } from "./read-clients";
import {
  portalPreviewSchema,
  type CreatePortalLinkInput,
  type PortalLink,
  type PortalPreview,
  type RevokedPortalLinks,
} from "./schemas";

export function visitorOf({ id, role }: PortalLinkRow): Actor {
  return { type: "portal", id, name: "Portal visitor", role };
}

export function createPortalLink(
  context: Context,
  clientId: string,
  { role, expires_in }: CreatePortalLinkInput,
): Promise<PortalLink> {
  const { db, clock, config, workspaceId: parentId } = context;
  return db.$transaction(async (transaction) => {
    // Deleting a client takes this lock too, so no link outlives its client.
    await lockWorkspace(transaction, parentId);
    const { id: workspaceId } = await findClient(transaction, parentId, clientId);
    const [now, token] = [clock.now(), newToken()];
    const { id, expiresAt } = await transaction.portalLink.create({
      data: {
        id: newId("prt", now),
        workspaceId,
        role,
        tokenHash: hashToken(token),
        expiresAt: after(now, expires_in * SECOND),
      },
    });
    await recordAudit(
      transaction,
      { ...context, workspaceId },
      { action: "portal_link.created", targetId: id, details: { role } },
    );
    return { url: `${config.publicUrl}/portal?token=${token}`, expires_at: expiresAt.toISOString() };
  });
}

/** Ends a client's unused links, and signs out whoever came in through one. */
export function revokePortalLinks(context: Context, clientId: string): Promise<RevokedPortalLinks> {
  const now = context.clock.now();
  return context.db.$transaction(async (transaction) => {
    const { id: workspaceId } = await findClient(transaction, context.workspaceId, clientId);
    const links = await transaction.portalLink.updateMany({
      where: { workspaceId, usedAt: null, expiresAt: { gt: now } },
      data: { expiresAt: now },
    });
    const visits = await transaction.login.deleteMany({
      where: { portalLink: { workspaceId }, expiresAt: { gt: now } },
    });
    const details = { links_revoked: links.count, visits_ended: visits.count };
    await recordAudit(
      transaction,
      { ...context, workspaceId },
      { action: "portal_link.revoked", targetId: workspaceId, details },
    );
    return details;
  });
}

/** Changes nothing, since mail scanners open links. */
export async function previewPortalLink({ db, clock }: Services, token: string): Promise<PortalPreview> {
  const link = await db.portalLink.findUnique({
    where: { tokenHash: hashToken(token) },
    include: { workspace: { include: { parent: true } } },
  });
  if (!link)
    throw new PosternError("not_found", "This link does not work. Ask whoever sent it for a new one.");
  const { id, name, parent } = link.workspace;
  return {
    status: link.usedAt ? "used" : link.expiresAt > clock.now() ? "ready" : "expired",
    role: portalPreviewSchema.shape.role.parse(link.role),
    client: { id, name },
    parent_name: parent?.name ?? "",
  };
}

/** Of several who try one link at once, only the first gets it. */
export async function takePortalLink(
  transaction: Transaction,
  { clock }: Services,
  token: string,
): Promise<PortalLinkRow | undefined> {
  const now = clock.now();
  const [link] = await transaction.portalLink.updateManyAndReturn({
    where: { tokenHash: hashToken(token.trim()), usedAt: null, expiresAt: { gt: now } },
    data: { usedAt: now },
  });
  if (!link) return undefined;
  const visitor = { clock, workspaceId: link.workspaceId, actor: visitorOf(link) };
  await recordAudit(transaction, visitor, {
    action: "portal_link.used",
    targetId: link.id,
    details: { role: link.role },
  });
  return link;
}

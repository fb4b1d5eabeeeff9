import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { lockWorkspace } from "@/lib/access/lock-workspace";
import type { Role } from "@/lib/access/permissions";
import { refuseIfChanged } from "@/lib/base/changed-elsewhere";
import type { Transaction } from "@/lib/base/db/database";
import type { Membership, User } from "@/lib/base/db/generated/client";
import { notFound, PosternError } from "@/lib/base/errors";
import type { Deleted } from "@/lib/base/output";
import { toPage, type Page, type PageQuery } from "@/lib/base/pages";
import type { Services } from "@/lib/base/process/services";
import type { ChangeRoleInput, Member } from "./schemas";

function showMember({ user, role, createdAt }: Membership & { user: User }): Member {
  return { id: user.id, email: user.email, name: user.name, role, joined_at: createdAt.toISOString() };
}

export async function listMembers(
  { db, workspaceId }: Context,
  { limit, cursor }: PageQuery,
): Promise<Page<Member>> {
  const memberships = await db.membership.findMany({
    where: { workspaceId, userId: { lt: cursor } },
    include: { user: true },
    orderBy: { userId: "desc" },
    take: limit + 1,
  });
  return toPage(memberships.map(showMember), limit, ({ id }) => id);
}

/** Gives the new member's context. */
export async function addMember(
  transaction: Transaction,
  services: Services,
  user: { id: string; email: string },
  { workspaceId, role }: { workspaceId: string; role: Role },
): Promise<Context> {
  const context: Context = {
    ...services,
    workspaceId,
    actor: { type: "user", id: user.id, name: user.email, role },
  };
  await transaction.membership.create({
    data: { workspaceId, userId: user.id, role, createdAt: services.clock.now() },
  });
  await recordAudit(transaction, context, {
    action: "member.joined",
    targetId: user.id,
    details: { email: user.email, role },
  });
  return context;
}

/** Changes take turns, so that two owners who step down together cannot each count on the other. */
async function lockMember(transaction: Transaction, workspaceId: string, userId: string): Promise<Member> {
  await lockWorkspace(transaction, workspaceId);
  const membership = await transaction.membership.findFirst({
    where: { workspaceId, userId },
    include: { user: true },
  });
  if (!membership) throw notFound("member");
  return showMember(membership);
}

/** A former owner holds these links, and could come back through one. */
async function withdrawInvitationsOf(
  transaction: Transaction,
  context: Context,
  invitedBy: string,
): Promise<void> {
  const where = { workspaceId: context.workspaceId, invitedBy };
  const open = await transaction.invitation.findMany({
    where: { ...where, expiresAt: { gt: context.clock.now() } },
  });
  await transaction.invitation.deleteMany({ where });
  for (const { id, email } of open) {
    await recordAudit(transaction, context, {
      action: "invitation.withdrawn",
      targetId: id,
      details: { email, reason: `${invitedBy} sent it, and is no longer an owner` },
    });
  }
}

async function stepDown(transaction: Transaction, context: Context, { role, email }: Member): Promise<void> {
  if (role !== "owner") return;
  // A client always has its parent's owners.
  const where = { workspaceId: context.workspaceId, role, workspace: { parentId: null } };
  if ((await transaction.membership.count({ where })) === 1) {
    throw new PosternError("conflict", "A workspace needs an owner. Make someone else an owner first.");
  }
  await withdrawInvitationsOf(transaction, context, email);
}

async function takeOffAlertList(transaction: Transaction, context: Context, email: string): Promise<void> {
  const where = { id: context.workspaceId };
  const { alertEmails: before } = await transaction.workspace.findUniqueOrThrow({ where });
  if (!before.includes(email)) return;
  const alertEmails = before.filter((address) => address !== email);
  await transaction.workspace.update({ where, data: { alertEmails } });
  await recordAudit(transaction, context, {
    action: "settings.updated",
    targetId: context.workspaceId,
    details: { alert_emails: alertEmails, reason: `${email} is no longer a member` },
  });
}

export function changeRole(
  context: Context,
  userId: string,
  { role, expected }: ChangeRoleInput,
): Promise<Member> {
  const { db, workspaceId } = context;
  return db.$transaction(async (transaction) => {
    const member = await lockMember(transaction, workspaceId, userId);
    refuseIfChanged({ role: member.role }, expected, { role });
    if (member.role === role) return member;
    await stepDown(transaction, context, member);
    await transaction.membership.updateMany({ where: { workspaceId, userId }, data: { role } });
    await recordAudit(transaction, context, {
      action: "member.role_changed",
      targetId: userId,
      details: { email: member.email, from: member.role, to: role },
    });
    return { ...member, role };
  });
}

export function removeMember(context: Context, userId: string): Promise<Deleted> {
  const { db, workspaceId, actor } = context;
  return db.$transaction(async (transaction) => {
    const member = await lockMember(transaction, workspaceId, userId);
    await stepDown(transaction, context, member);
    await takeOffAlertList(transaction, context, member.email);
    await transaction.membership.deleteMany({ where: { workspaceId, userId } });
    await recordAudit(transaction, context, {
      action: actor.id === userId ? "member.left" : "member.removed",
      targetId: userId,
      details: { email: member.email, role: member.role },
    });
    return { id: userId, deleted: true };
  });
}

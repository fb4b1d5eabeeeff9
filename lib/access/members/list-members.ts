import type { Context } from "@/lib/access/context";
import type { Membership, User } from "@/lib/base/db/generated/client";
import { toPage, type Page, type PageQuery } from "@/lib/base/pages";
import type { Member } from "./schemas";

export function showMember({ user, role, createdAt }: Membership & { user: User }): Member {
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

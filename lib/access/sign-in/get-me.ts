import type { Me } from "@/lib/access/account/schemas";
import type { LoginContext, PersonContext } from "@/lib/access/context";
import { permissionsOf } from "@/lib/access/permissions";
import { workspaceOf } from "./authenticate";

async function accountOf(person: PersonContext): Promise<Pick<Me, "user" | "workspaces">> {
  const { id, email, name, passwordHash, memberships } = await person.db.user.findUniqueOrThrow({
    where: { id: person.userId },
    include: { memberships: { include: { workspace: true }, orderBy: { createdAt: "asc" } } },
  });
  return {
    user: { id, email, name, has_password: passwordHash !== null },
    workspaces: memberships.map(({ workspace, role }) => ({ id: workspace.id, name: workspace.name, role })),
  };
}

export async function getMe(login: LoginContext): Promise<Me> {
  const { db, workspaceId, actor, side } = await workspaceOf(login);
  const role = "role" in actor ? actor.role : "viewer";
  const { parent, ...workspace } = await db.workspace.findUniqueOrThrow({
    where: { id: workspaceId },
    select: { id: true, name: true, parent: { select: { id: true, name: true } } },
  });
  const account =
    "userId" in login
      ? await accountOf(login)
      : {
          user: { id: actor.id ?? "", email: "", name: actor.name, has_password: false },
          workspaces: [{ ...workspace, role }],
        };
  return {
    ...account,
    workspace,
    role,
    permissions: [...permissionsOf(actor)],
    parent: parent && { id: side === "parent" ? parent.id : null, name: parent.name },
    portal_ends_at: "userId" in login ? null : login.portalEndsAt.toISOString(),
  };
}

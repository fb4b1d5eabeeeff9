import type { Me } from "@/lib/access/account/schemas";
import type { PersonContext } from "@/lib/access/context";
import { permissionsOf } from "@/lib/access/permissions";
import { memberContext } from "./authenticate";

export async function getMe(person: PersonContext): Promise<Me> {
  const { workspaceId, actor } = await memberContext(person);
  const { id, email, name, passwordHash, memberships } = await person.db.user.findUniqueOrThrow({
    where: { id: person.userId },
    include: { memberships: { include: { workspace: true }, orderBy: { createdAt: "asc" } } },
  });
  return {
    user: { id, email, name, has_password: passwordHash !== null },
    workspace: await person.db.workspace.findUniqueOrThrow({
      where: { id: workspaceId },
      select: { id: true, name: true },
    }),
    role: actor.role,
    permissions: [...permissionsOf(actor)],
    workspaces: memberships.map(({ workspace, role }) => ({ id: workspace.id, name: workspace.name, role })),
  };
}

import { memberContext } from "../authenticate";
import type { PersonContext } from "../context";
import { permissionsOf } from "../permissions";
import type { Me } from "./schemas";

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

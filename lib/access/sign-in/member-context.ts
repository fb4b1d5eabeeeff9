import { parentOf } from "@/lib/access/clients/read-clients";
import type { Context, PersonContext } from "@/lib/access/context";
import { ROLES, type Role } from "@/lib/access/permissions";
import { PosternError } from "@/lib/base/errors";

/** The same for what does not exist and what is another's, so that a client learns nothing of its siblings. */
export function noSuchWorkspace(): PosternError {
  return new PosternError(
    "not_found",
    "Postern-Workspace names neither your own workspace nor one of its clients.",
    { reason: "no_such_workspace" },
  );
}

/** The person in the workspace that they named, or else in the first that they joined. A parent's role holds in its clients. */
export async function memberContext(person: PersonContext): Promise<Context> {
  const { db, userId, requestedWorkspaceId } = person;
  const memberships = await db.$queryRaw<
    { workspaceId: string; role: Role; email: string; isClient: boolean }[]
  >`
    SELECT m.workspace_id AS "workspaceId", m.role::text, u.email, w.parent_id IS NOT NULL AS "isClient"
    FROM memberships m JOIN users u ON u.id = m.user_id JOIN workspaces w ON w.id = m.workspace_id
    WHERE m.user_id = ${userId} ORDER BY m.created_at`;
  const workspaceId = requestedWorkspaceId ?? memberships[0]?.workspaceId;
  const own = memberships.find((membership) => membership.workspaceId === workspaceId);
  const parentId = workspaceId && own?.isClient !== false ? await parentOf(db, workspaceId) : null;
  const inParent = memberships.find((membership) => membership.workspaceId === parentId);
  const role = ROLES.find((highest) => highest === own?.role || highest === inParent?.role);
  const membership = own ?? inParent;

  if (workspaceId && role && membership) {
    const side = inParent ? "parent" : membership.isClient ? "client" : undefined;
    return {
      ...person,
      workspaceId,
      side,
      actor: { type: "user", id: userId, name: membership.email, role },
    };
  }
  if (memberships.some(({ isClient }) => isClient)) throw noSuchWorkspace();
  const which = requestedWorkspaceId ? "this workspace" : "any workspace";
  throw new PosternError("forbidden", `You are not a member of ${which}. Ask an owner for an invitation.`);
}

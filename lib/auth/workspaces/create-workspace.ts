import { recordAudit } from "@/lib/audit/record-audit";
import { PosternError } from "@/lib/core/errors";
import type { PersonContext } from "../context";
import { addMember } from "../members/add-member";
import { showWorkspace } from "./get-workspace";
import { insertWorkspace } from "./insert-workspace";
import type { Workspace } from "./schemas";

/** Only for owners: in a workspace of their own, a viewer could send requests and mail from this server. */
export async function createWorkspace(person: PersonContext, name: string): Promise<Workspace> {
  const { db, clock, userId } = person;
  const user = await db.user.findUnique({ where: { id: userId, memberships: { some: { role: "owner" } } } });
  if (!user) throw new PosternError("forbidden", "Only the owner of a workspace may create another.");
  return db.$transaction(async (transaction) => {
    const workspace = await insertWorkspace(transaction, name, clock.now());
    const context = await addMember(transaction, person, user, { workspaceId: workspace.id, role: "owner" });
    await recordAudit(transaction, context, {
      action: "workspace.created",
      targetId: workspace.id,
      details: { name },
    });
    return showWorkspace(workspace);
  });
}

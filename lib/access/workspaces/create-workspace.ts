import { recordAudit } from "@/lib/access/audit/record-audit";
import type { PersonContext } from "@/lib/access/context";
import { addMember } from "@/lib/access/members/add-member";
import type { Transaction } from "@/lib/base/db/database";
import type { Workspace as WorkspaceRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { showWorkspace } from "./current-workspace";
import type { Workspace } from "./schemas";

export function insertWorkspace(transaction: Transaction, name: string, now: Date): Promise<WorkspaceRow> {
  return transaction.workspace.create({ data: { name, createdAt: now, logHead: { create: {} } } });
}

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

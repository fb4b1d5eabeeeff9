import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context, PersonContext } from "@/lib/access/context";
import { lockWorkspace } from "@/lib/access/lock-workspace";
import { addMember } from "@/lib/access/members/members";
import { refuseIfChanged } from "@/lib/base/changed-elsewhere";
import type { Transaction } from "@/lib/base/db/database";
import type { Workspace as WorkspaceRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import type { RenameWorkspaceInput, Workspace } from "./schemas";

function showWorkspace({ id, name, createdAt }: WorkspaceRow): Workspace {
  return { id, name, created_at: createdAt.toISOString() };
}

export async function getWorkspace({ db, workspaceId }: Context): Promise<Workspace> {
  return showWorkspace(await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } }));
}

export function renameWorkspace(
  context: Context,
  { name, expected }: RenameWorkspaceInput,
): Promise<Workspace> {
  const { db, workspaceId: id } = context;
  return db.$transaction(async (transaction) => {
    refuseIfChanged({ name: (await lockWorkspace(transaction, id)).name }, expected, { name });
    const workspace = await transaction.workspace.update({ where: { id }, data: { name } });
    await recordAudit(transaction, context, { action: "workspace.renamed", targetId: id, details: { name } });
    return showWorkspace(workspace);
  });
}

export function insertWorkspace(transaction: Transaction, name: string, now: Date): Promise<WorkspaceRow> {
  return transaction.workspace.create({ data: { name, createdAt: now, logHead: { create: {} } } });
}

/** Only for owners: in a workspace of their own, a viewer could send requests and mail from this server. */
export async function createWorkspace(person: PersonContext, name: string): Promise<Workspace> {
  const { db, clock, userId } = person;
  const user = await db.user.findUnique({
    where: { id: userId, memberships: { some: { role: "owner", workspace: { parentId: null } } } },
  });
  if (!user)
    throw new PosternError(
      "forbidden",
      "Only the owner of a workspace that is not a client may create another.",
    );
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

import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import type { Workspace as WorkspaceRow } from "@/lib/base/db/generated/client";
import type { Workspace } from "./schemas";

export function showWorkspace({ id, name, createdAt }: WorkspaceRow): Workspace {
  return { id, name, created_at: createdAt.toISOString() };
}

export async function getWorkspace({ db, workspaceId }: Context): Promise<Workspace> {
  return showWorkspace(await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } }));
}

export function renameWorkspace(context: Context, name: string): Promise<Workspace> {
  const { db, workspaceId: id } = context;
  return db.$transaction(async (transaction) => {
    const workspace = await transaction.workspace.update({ where: { id }, data: { name } });
    await recordAudit(transaction, context, { action: "workspace.renamed", targetId: id, details: { name } });
    return showWorkspace(workspace);
  });
}

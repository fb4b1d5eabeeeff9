import { recordAudit } from "@/lib/audit/record-audit";
import type { Context } from "../context";
import { showWorkspace } from "./get-workspace";
import type { Workspace } from "./schemas";

export function renameWorkspace(context: Context, name: string): Promise<Workspace> {
  const { db, workspaceId: id } = context;
  return db.$transaction(async (transaction) => {
    const workspace = await transaction.workspace.update({ where: { id }, data: { name } });
    await recordAudit(transaction, context, { action: "workspace.renamed", targetId: id, details: { name } });
    return showWorkspace(workspace);
  });
}

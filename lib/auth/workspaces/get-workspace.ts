import type { Workspace as WorkspaceRow } from "@/lib/infra/db/generated/client";
import type { Context } from "../context";
import type { Workspace } from "./schemas";

export function showWorkspace({ id, name, createdAt }: WorkspaceRow): Workspace {
  return { id, name, created_at: createdAt.toISOString() };
}

export async function getWorkspace({ db, workspaceId }: Context): Promise<Workspace> {
  return showWorkspace(await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } }));
}

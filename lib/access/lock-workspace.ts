import type { Transaction } from "@/lib/base/db/database";
import type { Workspace } from "@/lib/base/db/generated/client";

/** For changes to a workspace's own row or its members, which must take turns. Gives the row as it then is. */
export async function lockWorkspace(transaction: Transaction, id: string): Promise<Workspace> {
  await transaction.$executeRaw`SELECT FROM workspaces WHERE id = ${id}::uuid FOR NO KEY UPDATE`;
  return transaction.workspace.findUniqueOrThrow({ where: { id } });
}

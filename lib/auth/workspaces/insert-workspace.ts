import type { Workspace } from "@/lib/infra/db/generated/client";
import type { Transaction } from "@/lib/infra/db/database";

export function insertWorkspace(transaction: Transaction, name: string, now: Date): Promise<Workspace> {
  return transaction.workspace.create({ data: { name, createdAt: now, logHead: { create: {} } } });
}

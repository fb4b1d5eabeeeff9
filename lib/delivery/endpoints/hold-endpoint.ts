import type { Transaction } from "@/lib/base/db/database";

/** The lock of `lockEndpoint`, for tidying up: an endpoint that has just been deleted is no fault here. */
export async function holdEndpoint(transaction: Transaction, workspaceId: string, id: string): Promise<void> {
  await transaction.$executeRaw`SELECT FROM endpoints WHERE id = ${id}::uuid AND workspace_id = ${workspaceId}::uuid FOR NO KEY UPDATE`;
}

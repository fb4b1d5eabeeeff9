import { recordAudit } from "@/lib/audit/record-audit";
import type { Context } from "@/lib/auth/context";
import type { Deleted } from "@/lib/core/output";
import { lockSource } from "./get-source";
import { ingestSources } from "./ingest-sources";

/** Its events stay in the log, and their deliveries carry on. */
export async function deleteSource(context: Context, id: string): Promise<Deleted> {
  const { db, workspaceId } = context;
  await db.$transaction(async (transaction) => {
    const { name } = await lockSource(transaction, workspaceId, id);
    await transaction.source.delete({ where: { id, workspaceId } });
    await recordAudit(transaction, context, { action: "source.deleted", targetId: id, details: { name } });
  });
  ingestSources(context).forget(id);
  return { id, deleted: true };
}

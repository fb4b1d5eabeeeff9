import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { PosternError } from "@/lib/base/errors";
import type { Deleted } from "@/lib/base/output";
import { outdateModesOf } from "@/lib/ingest/modes/modes";
import { ingestSources } from "@/lib/ingest/sources/ingest-sources";
import { findSource, ingestUrlOf, lockSource } from "@/lib/ingest/sources/read-sources";
import { clearAccountOverride } from "./accounts";
import { deleteConnection } from "./delete-connection";
import { MetaApp } from "./meta-app";
import { isSameUrl } from "./route";

/** Something else may have taken the override since it was last read. */
async function clearIfStillOwn(context: Context, sourceId: string, wabaId: string): Promise<void> {
  const app = new MetaApp(context, await findSource(context.db, context.workspaceId, sourceId));
  if (isSameUrl(await app.readAccountOverride(wabaId), app.postern.url))
    await clearAccountOverride(context, sourceId, wabaId);
}

/**
 * Leaves no override at Meta that Postern set, unless `force` lets one stay that cannot be cleared. Gives the accounts
 * whose override stayed. A number's is recorded with the deletion of its connection.
 */
async function disconnect(context: Context, sourceId: string, force: boolean): Promise<string[]> {
  const { db, config } = context;
  // Its clients' too.
  const connections = await db.connection.findMany({ where: { sourceId } });
  const accounts = connections
    .filter(({ accountOverride }) => isSameUrl(accountOverride, ingestUrlOf(config, sourceId)))
    .map(({ wabaId }) => wabaId);
  const left: string[] = [];
  for (const wabaId of new Set(accounts)) {
    await clearIfStillOwn(context, sourceId, wabaId).catch((error: unknown) => {
      if (!(error instanceof PosternError)) throw error;
      left.push(wabaId);
      if (force) return;
      const message = `The override of the account ${wabaId} could not be cleared, so the source stays. ${error.message}`;
      throw new PosternError(error.code, message, { ...error.details, waba_id: wabaId });
    });
  }
  // Those that Meta can refuse go first.
  const order = ["direct", "inbox", "forward"];
  const attached = connections
    .filter(({ mode, numberOverride }) => mode !== "inbox" || numberOverride !== null)
    .sort((one, other) => order.indexOf(one.mode) - order.indexOf(other.mode));
  for (const { id, workspaceId } of attached) await deleteConnection({ ...context, workspaceId }, id, force);
  return left;
}

/** Its connections go with it. Its events stay in the log, and their deliveries to other endpoints carry on. */
export async function deleteSource(context: Context, id: string, force = false): Promise<Deleted> {
  const { db, workspaceId } = context;
  await findSource(db, workspaceId, id);
  const left = await disconnect(context, id, force);
  await db.$transaction(async (transaction) => {
    const clients = await transaction.workspace.findMany({
      where: { parentId: workspaceId, connections: { some: { sourceId: id } } },
      select: { id: true },
    });
    await outdateModesOf(
      transaction,
      workspaceId,
      clients.map((client) => client.id),
    );
    const { name } = await lockSource(transaction, workspaceId, id);
    if (await transaction.connection.count({ where: { sourceId: id, mode: { not: "inbox" } } }))
      throw new PosternError(
        "conflict",
        "One of this source's numbers changed its mode meanwhile. Try again.",
      );
    await transaction.source.delete({ where: { id, workspaceId } });
    await recordAudit(transaction, context, {
      action: "source.deleted",
      targetId: id,
      details: { name, ...(left.length > 0 && { account_overrides_left: left }) },
    });
  });
  ingestSources(context).forget(id);
  return { id, deleted: true };
}

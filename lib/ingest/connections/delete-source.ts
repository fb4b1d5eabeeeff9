import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { PosternError } from "@/lib/base/errors";
import type { Deleted } from "@/lib/base/output";
import { outdateModes } from "@/lib/ingest/modes/modes";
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

/** Leaves no override at Meta that Postern set, unless `force` lets one stay that cannot be cleared. */
async function disconnect(context: Context, sourceId: string, force: boolean): Promise<void> {
  const { db, config, workspaceId } = context;
  const connections = await db.connection.findMany({ where: { workspaceId, sourceId } });
  const accounts = connections
    .filter(({ accountOverride }) => isSameUrl(accountOverride, ingestUrlOf(config, sourceId)))
    .map(({ wabaId }) => wabaId);
  for (const wabaId of new Set(accounts)) {
    await clearIfStillOwn(context, sourceId, wabaId).catch((error: unknown) => {
      if (!force || !(error instanceof PosternError)) throw error;
    });
  }
  // Those that Meta can refuse go first.
  const order = ["direct", "inbox", "forward"];
  const attached = connections
    .filter(({ mode, numberOverride }) => mode !== "inbox" || numberOverride !== null)
    .sort((one, other) => order.indexOf(one.mode) - order.indexOf(other.mode));
  for (const { id } of attached) await deleteConnection(context, id, force);
}

/** Its connections go with it. Its events stay in the log, and their deliveries to other endpoints carry on. */
export async function deleteSource(context: Context, id: string, force = false): Promise<Deleted> {
  const { db, workspaceId } = context;
  await findSource(db, workspaceId, id);
  await disconnect(context, id, force);
  await db.$transaction(async (transaction) => {
    await outdateModes(transaction, workspaceId);
    const { name } = await lockSource(transaction, workspaceId, id);
    if (await transaction.connection.count({ where: { workspaceId, sourceId: id, mode: { not: "inbox" } } }))
      throw new PosternError(
        "conflict",
        "One of this source's numbers changed its mode meanwhile. Try again.",
      );
    await transaction.source.delete({ where: { id, workspaceId } });
    await recordAudit(transaction, context, { action: "source.deleted", targetId: id, details: { name } });
  });
  ingestSources(context).forget(id);
  return { id, deleted: true };
}

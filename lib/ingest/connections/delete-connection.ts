import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { PosternError } from "@/lib/base/errors";
import { removeEndpoint } from "@/lib/delivery/endpoints/delete-endpoint";
import { lockEndpoint } from "@/lib/delivery/endpoints/get-endpoint";
import { outdateModes } from "@/lib/ingest/modes/modes";
import { findFeedingSource, ingestUrlOf } from "@/lib/ingest/sources/read-sources";
import { holdConnection } from "./hold-connection";
import { MetaApp } from "./meta-app";
import { directCallbackOf, NumberOverride } from "./number-override";
import type { ConnectionRow } from "./read-connections";
import { foreignHeir, isSameUrl } from "./route";
import type { DeletedConnection } from "./schemas";

/** Gives where the number's messages go from then on, if that is something other than Postern. */
async function clearOwnOverride(context: Context, connection: ConnectionRow): Promise<string | undefined> {
  const { db, config, vault, workspaceId } = context;
  const { mode, numberOverride, directUrl, sourceId, phoneNumberId } = connection;
  if (mode !== "direct" && !isSameUrl(numberOverride, ingestUrlOf(config, sourceId))) return undefined;
  const app = new MetaApp(context, await findFeedingSource(db, workspaceId, sourceId));
  const levels = await app.readLevels(phoneNumberId);
  // Something else may have taken the override since it was last read.
  if (![directUrl, app.postern.url].some((own) => own && isSameUrl(levels.numberOverride, own)))
    return undefined;
  const override = new NumberOverride(app, phoneNumberId, levels);
  const cleared = await override.change(null).catch(async (error: unknown) => {
    await override.undo([directCallbackOf(vault, connection), app.postern]).catch(() => undefined);
    throw error;
  });
  return foreignHeir(cleared, app.postern.url);
}

/** The number's events stay. If Meta posts for it again, it comes back as `inbox`. */
export function deleteConnection(context: Context, id: string, force = false): Promise<DeletedConnection> {
  const { db, workspaceId } = context;
  return holdConnection(context, id, async (connection) => {
    let overrideLeft = false;
    const handedTo = await clearOwnOverride(context, connection).catch((error: unknown) => {
      if (!(error instanceof PosternError)) throw error;
      overrideLeft = true;
      if (force) return undefined;
      const message = `The override of ${connection.displayPhoneNumber ?? connection.phoneNumberId} could not be cleared, so its connection stays. ${error.message}`;
      throw new PosternError(error.code, message, { ...error.details, connection_id: id });
    });
    const cancelFirst = await db.$transaction(async (transaction) => {
      const { endpoint, phoneNumberId, mode } = connection;
      const cancelFirst =
        endpoint &&
        (await removeEndpoint(
          transaction,
          context,
          await lockEndpoint(transaction, workspaceId, endpoint.id),
        ));
      await outdateModes(transaction, workspaceId);
      await transaction.connection.delete({ where: { id, workspaceId } });
      await recordAudit(transaction, context, {
        action: "connection.deleted",
        targetId: id,
        details: {
          phone_number_id: phoneNumberId,
          mode,
          override_left: overrideLeft,
          ...(handedTo && { handed_to: URL.parse(handedTo)?.host }),
        },
      });
      return cancelFirst;
    });
    await cancelFirst?.();
    return { id, deleted: true, handed_to: handedTo };
  });
}

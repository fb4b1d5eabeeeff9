import { recordAudit } from "@/lib/access/audit/record-audit";
import { requireAccount } from "@/lib/access/clients/read-clients";
import type { Context } from "@/lib/access/context";
import { outdateModes } from "@/lib/ingest/modes/modes";
import { findSource } from "@/lib/ingest/sources/read-sources";
import { newConnection, sourceForAccount } from "./create-connection";
import { MetaApp, notApplied } from "./meta-app";
import { showConnection, type ConnectionRow } from "./read-connections";
import { refreshRoutes } from "./refresh-routes";
import { isSameUrl } from "./route";
import type { Account, ImportConnectionsInput, ImportResult } from "./schemas";

/**
 * Asks Meta where it sends the webhooks of each number in a WhatsApp Business Account. A number for which it does not
 * say has the reason in `check_error`.
 */
async function refreshAccount(
  context: Context,
  app: MetaApp,
  sourceId: string,
  wabaId: string,
): Promise<Omit<Account, "override_url">> {
  const find = (): Promise<ConnectionRow[]> =>
    context.db.connection.findMany({
      where: { workspaceId: context.workspaceId, sourceId, wabaId },
      include: { endpoint: true },
      orderBy: { id: "desc" },
    });
  await refreshRoutes(context, app, await find());
  const connections = (await find()).map((connection) => showConnection(context, connection));
  return { source_id: sourceId, waba_id: wabaId, connections };
}

/** Adds an account's numbers as `inbox` and subscribes the app. It changes no override and no mode. */
export async function importConnections(
  context: Context,
  input: ImportConnectionsInput,
): Promise<ImportResult> {
  const { db, workspaceId } = context;
  const source = await sourceForAccount(context, input);
  const [sourceId, wabaId] = [source.id, input.waba_id];
  const app = new MetaApp(context, source);
  const numbers = await app.listNumbers(wabaId);
  await app.ensureSubscribed(wabaId);

  const added = await db.$transaction(async (transaction) => {
    await outdateModes(transaction, workspaceId);
    await requireAccount(transaction, workspaceId, wabaId);
    const { count } = await transaction.connection.createMany({
      data: numbers.map(({ phoneNumberId }) =>
        newConnection(context, { source_id: sourceId, waba_id: wabaId }, phoneNumberId),
      ),
      skipDuplicates: true,
    });
    // One statement, since Meta's POSTs wait for this transaction.
    await transaction.$executeRaw`
      UPDATE connections SET waba_id = ${wabaId}, display_phone_number = "displayPhoneNumber", verified_name = "verifiedName"
      FROM json_to_recordset(${JSON.stringify(numbers)}::json)
        AS number("phoneNumberId" text, "displayPhoneNumber" text, "verifiedName" text)
      WHERE workspace_id = ${workspaceId}::uuid AND source_id = ${sourceId} AND phone_number_id = "phoneNumberId"`;
    await recordAudit(transaction, context, {
      action: "connection.imported",
      targetId: sourceId,
      details: { waba_id: wabaId, added: count },
    });
    return count;
  });

  const account = await refreshAccount(context, app, sourceId, wabaId);
  const connected = new Set(account.connections.map(({ phone_number_id }) => phone_number_id));
  return {
    ...account,
    added,
    skipped: numbers.map(({ phoneNumberId }) => phoneNumberId).filter((id) => !connected.has(id)),
  };
}

async function changeOverride(
  context: Context,
  sourceId: string,
  wabaId: string,
  toPostern: boolean,
): Promise<Account> {
  const { db, workspaceId } = context;
  const app = new MetaApp(context, await findSource(db, workspaceId, sourceId));
  const wanted = toPostern ? app.postern : null;
  if (wanted) await app.ensureSubscribed(wabaId);
  await app.writeAccountOverride(wabaId, wanted);
  const found = await app.readAccountOverride(wabaId);
  if (!isSameUrl(found, wanted?.url ?? null))
    throw notApplied("the account's override", wanted?.url ?? null, found);
  await recordAudit(db, context, {
    action: wanted ? "source.account_override_set" : "source.account_override_cleared",
    targetId: sourceId,
    details: { waba_id: wabaId },
  });
  return { ...(await refreshAccount(context, app, sourceId, wabaId)), override_url: found };
}

/** Brings an account's messages to Postern while the app's callback belongs to something else. */
export function setAccountOverride(context: Context, sourceId: string, wabaId: string): Promise<Account> {
  return changeOverride(context, sourceId, wabaId, true);
}

export function clearAccountOverride(context: Context, sourceId: string, wabaId: string): Promise<Account> {
  return changeOverride(context, sourceId, wabaId, false);
}

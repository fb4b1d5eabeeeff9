import { recordAudit } from "@/lib/access/audit/record-audit";
import type { Context } from "@/lib/access/context";
import { outdateModes } from "@/lib/ingest/modes/modes";
import { findSource } from "@/lib/ingest/sources/get-source";
import { newConnection } from "./create-connection";
import { MetaApp } from "./meta-app";
import { refreshAccount } from "./refresh-account";
import type { ImportConnectionsInput, ImportResult } from "./schemas";

/** Adds an account's numbers as `inbox` and subscribes the app. It changes no override and no mode. */
export async function importConnections(
  context: Context,
  input: ImportConnectionsInput,
): Promise<ImportResult> {
  const { db, workspaceId } = context;
  const { source_id: sourceId, waba_id: wabaId } = input;
  const app = new MetaApp(context, await findSource(db, workspaceId, sourceId));
  const numbers = await app.listNumbers(wabaId);
  await app.ensureSubscribed(wabaId);

  const added = await db.$transaction(async (transaction) => {
    await outdateModes(transaction, workspaceId);
    const { count } = await transaction.connection.createMany({
      data: numbers.map(({ phoneNumberId }) => newConnection(context, input, phoneNumberId)),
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

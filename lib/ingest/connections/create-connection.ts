import { requireAccount } from "@/lib/access/clients/read-clients";
import type { Context } from "@/lib/access/context";
import { after } from "@/lib/base/clock";
import type { Prisma, Source as SourceRow } from "@/lib/base/db/generated/client";
import { invalidField, PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { outdateModes } from "@/lib/ingest/modes/modes";
import { feedingSources, findFeedingSource } from "@/lib/ingest/sources/read-sources";
import { lockHead } from "@/lib/log/store/head";
import { CHECK_EVERY_MS } from "./check-routes";
import { MetaApp } from "./meta-app";
import { profileOf } from "./reading";
import type { ChangedConnection, CreateConnectionInput, ImportConnectionsInput } from "./schemas";
import { updateConnection } from "./update-connection";

export function newConnection(
  { clock, workspaceId }: Context,
  { source_id, waba_id }: Required<ImportConnectionsInput>,
  phoneNumberId: string,
): Prisma.ConnectionCreateManyInput {
  const now = clock.now();
  return {
    id: newId("conn", now),
    workspaceId,
    sourceId: source_id,
    wabaId: waba_id,
    phoneNumberId,
    nextCheckAt: after(now, CHECK_EVERY_MS),
    createdAt: now,
    updatedAt: now,
  };
}

/** The source through which to connect one of the workspace's accounts. A client's people cannot list sources to name one. */
export async function sourceForAccount(
  { db, workspaceId }: Context,
  { source_id, waba_id: wabaId }: ImportConnectionsInput,
): Promise<SourceRow> {
  await requireAccount(db, workspaceId, wabaId);
  const id = source_id ?? (await db.connection.findFirst({ where: { workspaceId, wabaId } }))?.sourceId;
  if (id !== undefined) return findFeedingSource(db, workspaceId, id);
  const [only, another] = await feedingSources(db, workspaceId);
  if (only && !another) return only;
  throw invalidField("source_id", "Give the source that Meta sends this account's webhooks to.");
}

/** The row comes first, so that two requests for one number cannot both write to Meta. */
export async function createConnection(
  context: Context,
  input: CreateConnectionInput,
): Promise<ChangedConnection> {
  const { db, workspaceId } = context;
  const { source_id, waba_id, phone_number_id: phoneNumberId, ...choices } = input;
  const source = await sourceForAccount(context, { source_id, waba_id });
  // A connection lets its workspace send from the number, and the source's token reaches other clients' numbers too.
  if (context.side) await profileOf(new MetaApp(context, source), { wabaId: waba_id, phoneNumberId });
  const row = newConnection(context, { source_id: source.id, waba_id }, phoneNumberId);
  const { count } = await db.$transaction(async (transaction) => {
    // An account changes hands under this lock.
    await lockHead(transaction, workspaceId);
    await requireAccount(transaction, workspaceId, waba_id);
    return transaction.connection.createMany({ data: row, skipDuplicates: true });
  });
  if (count === 0) {
    const existing = await db.connection.findFirst({ where: { workspaceId, phoneNumberId } });
    throw new PosternError("conflict", "This number has a connection already. Change that one.", {
      connection_id: existing?.id,
    });
  }
  try {
    return await updateConnection(context, row.id, choices, "connection.created");
  } catch (error) {
    await db.$transaction(async (transaction) => {
      await outdateModes(transaction, workspaceId);
      await transaction.connection.deleteMany({ where: { id: row.id, workspaceId, mode: "inbox" } });
    });
    throw error;
  }
}

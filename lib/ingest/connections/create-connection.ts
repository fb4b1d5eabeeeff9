import type { Context } from "@/lib/access/context";
import { after } from "@/lib/base/clock";
import type { Prisma } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { outdateModes } from "@/lib/ingest/modes/modes";
import { findSource } from "@/lib/ingest/sources/read-sources";
import { CHECK_EVERY_MS } from "./check-routes";
import type { ChangedConnection, CreateConnectionInput, ImportConnectionsInput } from "./schemas";
import { updateConnection } from "./update-connection";

export function newConnection(
  { clock, workspaceId }: Context,
  { source_id, waba_id }: ImportConnectionsInput,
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

/** The row comes first, so that two requests for one number cannot both write to Meta. */
export async function createConnection(
  context: Context,
  input: CreateConnectionInput,
): Promise<ChangedConnection> {
  const { db, workspaceId } = context;
  const { source_id, waba_id, phone_number_id: phoneNumberId, ...choices } = input;
  await findSource(db, workspaceId, source_id);
  const row = newConnection(context, { source_id, waba_id }, phoneNumberId);
  const { count } = await db.connection.createMany({ data: row, skipDuplicates: true });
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

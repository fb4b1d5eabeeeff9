import type { Context } from "@/lib/access/context";
import type { Connection as ConnectionRow, Source as SourceRow } from "@/lib/base/db/generated/client";
import { invalidField, PosternError } from "@/lib/base/errors";
import { findFeedingSource } from "@/lib/ingest/sources/read-sources";

export type SendingNumber = ConnectionRow & { source: SourceRow };

/** `path` is the field that gave the id. */
export async function findNumber(
  { db, workspaceId }: Context,
  phoneNumberId: string,
  path: string,
): Promise<SendingNumber> {
  const connection = await db.connection.findUnique({
    where: { workspaceId_phoneNumberId: { workspaceId, phoneNumberId } },
  });
  if (!connection)
    throw invalidField(
      path,
      "No connection has this phone number id. Use a phone_number_id from GET /v1/connections.",
    );
  return { ...connection, source: await findFeedingSource(db, workspaceId, connection.sourceId) };
}

export function refuseIfDirect({ mode }: SendingNumber): void {
  if (mode !== "direct") return;
  throw new PosternError(
    "conflict",
    "This number is direct, so Postern may keep nothing of its messages. Send through Meta's API, or change its mode.",
    { reason: "number_is_direct" },
  );
}

import type { Context } from "@/lib/access/context";
import type { Relay as RelayRow } from "@/lib/base/db/generated/client";
import { diagnose } from "@/lib/base/http/attempt-errors";
import { toPage, type Page, type PageQuery } from "@/lib/base/pages";
import { findConnection } from "@/lib/ingest/connections/read-connections";
import type { Relay } from "@/lib/ingest/connections/schemas";

const RETRIED = "Meta was answered 503, and will try again.";

function explain({ result, http_status, error }: Omit<Relay, "explanation">): string {
  if (result === "busy") return `Too much was already waiting for the receiver. ${RETRIED}`;
  if (result === "unparsed")
    return `Postern could not tell whose number it concerns, and kept nothing. ${RETRIED}`;
  const { explanation } = diagnose(http_status, error);
  return result === "relayed" ? explanation : `${explanation} ${RETRIED}`;
}

function showRelay(row: RelayRow): Relay {
  const relay = {
    id: row.id,
    created_at: row.createdAt.toISOString(),
    fields: row.fields,
    size_bytes: row.sizeBytes,
    result: row.result as Relay["result"],
    http_status: row.httpStatus,
    error: row.error as Relay["error"],
  };
  return { ...relay, explanation: explain(relay) };
}

export async function listRelays(
  { db, workspaceId }: Context,
  connectionId: string,
  { limit, cursor }: PageQuery,
): Promise<Page<Relay>> {
  await findConnection(db, workspaceId, connectionId);
  const rows = await db.relay.findMany({
    where: { connectionId, id: { lt: cursor } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(rows.map(showRelay), limit, ({ id }) => id);
}

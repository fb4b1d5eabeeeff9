import type { Transaction } from "@/lib/base/db/database";
import type { Vault } from "@/lib/base/vault";
import { loadParts } from "@/lib/log/messages/load-messages";
import { parseEvent } from "@/lib/log/messages/logged-event";
import { messageRowIds, toMessageId } from "@/lib/log/messages/message-id";
import { MESSAGE_TYPES, partsOf } from "@/lib/log/messages/parts";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import { cosendBody, eventSubject, messageSubject } from "./cosend-body";

export interface MadeSnapshot {
  seq: number;
  oldestSeq: number;
  body: Buffer<ArrayBuffer>;
}

/**
 * A message is folded from its events up to each one, so it shows as it was then however late this runs. The
 * inbox must have applied the events, but for samples, which it passes over.
 */
export async function makeSnapshots(
  db: Transaction,
  vault: Vault,
  workspaceId: string,
  stored: StoredEvent[],
): Promise<MadeSnapshot[]> {
  const rowIdOf = messageRowIds(vault, workspaceId);
  const subjects = stored.map((source) => {
    const event = parseEvent(source);
    const [part] = MESSAGE_TYPES.has(event.type) ? partsOf(event) : [];
    return { source, event, own: part && { part, rowId: rowIdOf(part.key) } };
  });
  const rows = await db.message.findMany({
    where: { workspaceId, id: { in: subjects.flatMap(({ own }) => own?.rowId ?? []) } },
  });
  const messages = await loadParts(db, workspaceId, rows);
  const connections = await db.connection.findMany({
    where: {
      workspaceId,
      phoneNumberId: { in: [...new Set(stored.flatMap((event) => event.phoneNumberId ?? []))] },
    },
    select: { id: true, phoneNumberId: true },
  });

  return subjects.map(({ source: { data, isTest }, event, own }) => {
    const message = own && messages.get(own.rowId);
    const earlier = message?.parts.filter(({ seq }) => seq < event.seq) ?? [];
    const subject = own
      ? messageSubject(
          message?.ids ?? { id: toMessageId(own.rowId), conversation_id: null, contact_id: null },
          earlier,
          own.part,
        )
      : eventSubject(event, data ?? "");
    const connectionId =
      connections.find(({ phoneNumberId }) => phoneNumberId === event.phoneNumberId)?.id ?? null;
    return {
      seq: event.seq,
      oldestSeq: earlier.reduce((oldest, { seq }) => Math.min(oldest, seq), event.seq),
      body: cosendBody(event, { workspaceId, connectionId, isTest }, subject),
    };
  });
}

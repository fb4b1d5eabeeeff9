import type { StoredEvent } from "@/lib/log/events/envelope";
import type { Identifiers } from "@/lib/whatsapp/fact";

/** An event with its identifiers and data read back from the way the log stores them. */
export interface LoggedEvent extends Identifiers {
  id: string;
  seq: number;
  type: string;
  /** Milliseconds. */
  storedAt: number;
  data: unknown;
}

const decoder = new TextDecoder();

export function fromStoredText(stored: string | null): string | null {
  return stored?.includes("\\") ? (JSON.parse(`"${stored}"`) as string) : stored;
}

export function readEvent(
  event: Omit<StoredEvent, "dedupeKey" | "isTest" | "data"> & { data: Uint8Array | string | null },
): LoggedEvent {
  const { data } = event;
  return {
    id: event.id,
    seq: Number(event.seq),
    type: event.type,
    storedAt: event.createdAt.getTime(),
    phoneNumberId: fromStoredText(event.phoneNumberId),
    wabaId: fromStoredText(event.wabaId),
    wamid: fromStoredText(event.wamid),
    waId: fromStoredText(event.waId),
    userId: fromStoredText(event.userId),
    groupId: fromStoredText(event.groupId),
    data: data && JSON.parse(typeof data === "string" ? data : decoder.decode(data)),
  };
}

import { fromStoredText, type StoredEvent } from "@/lib/log/store/stored-event";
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

export function parseEvent(event: StoredEvent): LoggedEvent {
  return {
    id: event.id,
    seq: event.seq,
    type: event.type,
    storedAt: event.createdAt.getTime(),
    phoneNumberId: fromStoredText(event.phoneNumberId),
    wabaId: fromStoredText(event.wabaId),
    wamid: fromStoredText(event.wamid),
    waId: fromStoredText(event.waId),
    userId: fromStoredText(event.userId),
    groupId: fromStoredText(event.groupId),
    data: event.data && JSON.parse(event.data),
  };
}

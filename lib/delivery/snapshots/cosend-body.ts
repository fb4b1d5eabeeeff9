import { previousAttributes } from "@/lib/log/events/raised-fact";
import { foldMessage, type MessageIds } from "@/lib/log/messages/fold-message";
import type { LoggedEvent } from "@/lib/log/messages/logged-event";
import { objectAt } from "@/lib/log/messages/loose";
import type { Part } from "@/lib/log/messages/parts";

export interface Subject {
  /** JSON text. */
  object: string;
  previous?: object;
}

export interface Origin {
  workspaceId: string;
  connectionId: string | null;
  isTest: boolean;
}

const RESOURCE_OF_TYPE = /^(contact|conversation|connection)\./;

export function cosendType(eventType: string): string {
  return eventType === "message.inbound" ? "message.received" : eventType;
}

/** The message once `own` is applied to the parts that came before it. */
export function messageSubject(ids: MessageIds, earlier: Part[], own: Part): Subject {
  const message = foldMessage(ids, [...earlier, own]);
  const isUpdate = earlier.some(({ kind }) => own.kind !== "content" || kind === "content");
  return {
    object: JSON.stringify(message),
    previous: isUpdate ? previousAttributes(foldMessage(ids, earlier), message) : undefined,
  };
}

/** Postern's own events already hold their resource. `dataText` keeps the digits of Meta's numbers. */
export function eventSubject({ type, data }: LoggedEvent, dataText: string): Subject {
  const name = RESOURCE_OF_TYPE.exec(type)?.[1];
  const resource = name && objectAt(data, name);
  if (!resource) return { object: dataText };
  return { object: JSON.stringify(resource), previous: objectAt(data, "previous_attributes") ?? undefined };
}

export function cosendBody(
  event: LoggedEvent,
  origin: Origin,
  { object, previous }: Subject,
): Buffer<ArrayBuffer> {
  const head = JSON.stringify({
    id: event.id,
    object: "event",
    type: cosendType(event.type),
    api_version: "v1",
    created_at: new Date(event.storedAt),
    organization_id: origin.workspaceId,
    connection_id: origin.connectionId,
    test: origin.isTest || undefined,
  });
  const tail = previous ? `,"previous_attributes":${JSON.stringify(previous)}` : "";
  return Buffer.from(`${head.slice(0, -1)},"data":{"object":${object}}${tail}}`);
}

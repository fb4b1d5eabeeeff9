import type { Person } from "@/lib/whatsapp/fact";
import { TARGET_KEYS } from "@/lib/whatsapp/mentions";
import type { LoggedEvent } from "./logged-event";
import { idAt, objectAt, objectsAt, textAt, timeAt, valueAt, type Loose } from "./loose";
import { automationMarkSchema, type AutomationMark } from "./schemas";

export interface Party extends Person {
  name: string | null;
  username: string | null;
}

/** What one event says about one message. */
export interface Part {
  kind: "content" | "status" | "edit" | "revoke" | "reaction";
  /** Of the message itself, which for an edit, revoke or reaction is the target. */
  wamid: string | null;
  /** Stands for the wamid where there is none. */
  key: string;
  /** Who made this part. A status does not say how its message was sent. */
  origin: "contact" | "api" | "business_app" | "elsewhere";
  isHistory: boolean;
  /** The one who is not the business. */
  party: Party;
  phoneNumberId: string | null;
  groupId: string | null;
  /** Milliseconds, to the second, as Meta gives them. */
  at: number;
  seq: number;
  eventId: string;
  storedAt: number;
  item: Loose;
  /** The template that the item sends, as Meta listed it then. */
  template?: Loose | null;
  automation?: AutomationMark;
}

/** The types that are about exactly one message. */
export const MESSAGE_TYPES = new Set([
  "message.inbound",
  "message.status",
  "message.echo",
  "message.outbound",
]);

export function partyOf({ waId, userId, data }: LoggedEvent): Party {
  const own = objectsAt(data, "contacts").find(
    (contact) => idAt(contact, "wa_id") === waId || (userId !== null && idAt(contact, "user_id") === userId),
  );
  return { waId, userId, name: textAt(own, "profile", "name"), username: textAt(own, "profile", "username") };
}

function partOf(
  event: LoggedEvent,
  item: Loose,
  origin: Part["origin"],
  party: Party,
  ownId: string | null,
): Part {
  const type = origin === "elsewhere" ? undefined : item.type;
  const change = type === "edit" || type === "revoke" || type === "reaction" ? type : undefined;
  const target = change && idAt(item, change, TARGET_KEYS[change]);
  const wamid = target ?? ownId;
  return {
    kind: origin === "elsewhere" ? "status" : change && target ? change : "content",
    wamid,
    key: wamid ?? `\0${event.id}`,
    origin,
    isHistory: event.type === "history.synced",
    party,
    phoneNumberId: event.phoneNumberId,
    groupId: event.groupId,
    at: timeAt(item, "timestamp") ?? event.storedAt - (event.storedAt % 1000),
    seq: event.seq,
    eventId: event.id,
    storedAt: event.storedAt,
    item,
  };
}

function historyPart(event: LoggedEvent, item: Loose, thread?: Loose): Part[] {
  const ownNumber = idAt(event.data, "metadata", "display_phone_number")?.replace(/\D/g, "");
  const threadId = idAt(thread, "id");
  const from = idAt(item, "from");
  const isOwn =
    valueAt(item, "history_context", "from_me") === true ||
    from === ownNumber ||
    (threadId !== null && from !== null && from !== threadId && idAt(item, "to") === threadId);
  const side = isOwn ? "to" : "from";
  const isUserId = threadId?.includes(".") ?? false;
  const party = {
    waId: idAt(thread, "context", "wa_id") ?? (isUserId ? null : threadId) ?? idAt(item, side),
    userId:
      idAt(thread, "context", "user_id") ?? (isUserId ? threadId : null) ?? idAt(item, `${side}_user_id`),
    name: null,
    username: textAt(thread, "context", "username"),
  };
  const id = idAt(item, "id");
  return id === null ? [] : [partOf(event, item, isOwn ? "business_app" : "contact", party, id)];
}

function historyParts(event: LoggedEvent): Part[] {
  const threads = objectsAt(event.data, "history").flatMap((chunk) => objectsAt(chunk, "threads"));
  // The media of a message comes later, outside any thread.
  const loose = [...objectsAt(event.data, "messages"), ...objectsAt(event.data, "message_echoes")];
  return [
    ...threads.flatMap((thread) =>
      objectsAt(thread, "messages").flatMap((item) => historyPart(event, item, thread)),
    ),
    ...loose.flatMap((item) => historyPart(event, item)),
  ];
}

/** The automation that sent the event's message, or resolved its conversation. */
export function automationOf({ data }: LoggedEvent): AutomationMark | undefined {
  const mark = objectAt(data, "automation");
  return mark ? automationMarkSchema.safeParse(mark).data : undefined;
}

export function partsOf(event: LoggedEvent): Part[] {
  const one = (key: string, origin: Part["origin"]): Part[] => {
    const item = objectAt(event.data, key);
    return item ? [partOf(event, item, origin, partyOf(event), event.wamid)] : [];
  };
  switch (event.type) {
    case "message.status":
      // A payment's "failed" is not its message's.
      return valueAt(event.data, "status", "type") === "payment" ? [] : one("status", "elsewhere");
    case "message.inbound":
      return one("message", "contact");
    case "message.echo":
      return one("message", "business_app");
    case "message.outbound":
      return one("request", "api").map((part) => ({
        ...part,
        template: objectAt(event.data, "template"),
        automation: automationOf(event),
      }));
    case "history.synced":
      return historyParts(event);
    default:
      return [];
  }
}

/** Meta sends these ahead of the real message, under its wamid. */
export function isPlaceholder({ item }: Part): boolean {
  return (
    item.type === "media_placeholder" ||
    (item.type === "unsupported" &&
      objectsAt(item, "errors").some((error) => idAt(error, "code") === "131060"))
  );
}

/** Whether it is a message that the contact has just written, as against a reaction, a notice or history. */
export function awaitsReply({ kind, origin, isHistory, item }: Part): boolean {
  return kind === "content" && origin === "contact" && !isHistory && item.type !== "system";
}

/** The wamid of the message that an item replies to. */
export function quotedBy(item: Loose | undefined): string | null {
  return idAt(item, "context", "id") ?? idAt(item, "context", "message_id");
}

import type { SqlRunner } from "@/lib/base/db/sql";
import { Known, peerOf } from "@/lib/inbox/projection/known";
import { loadFor } from "@/lib/inbox/projection/reduce";
import { inEnvelope, sightingsOf, type Sighting } from "@/lib/inbox/projection/sightings";
import { whoIs } from "@/lib/inbox/projection/who-is";
import type { Conversation } from "@/lib/inbox/schemas";
import type { SendMessageInput } from "@/lib/inbox/sending/schemas";
import { showConversation } from "@/lib/inbox/state";
import { parseEvent, type LoggedEvent } from "@/lib/log/messages/logged-event";
import type { Part } from "@/lib/log/messages/parts";
import type { StoredEvent } from "@/lib/log/store/stored-event";
import type { Action } from "./schemas";

/** An event that an automation takes, with what the rules need to know of it. */
export interface Trigger {
  event: LoggedEvent;
  /** What the event says of one message. */
  part: Part | undefined;
  /** When it happened: by Meta's clock where that is given, and never after it was stored. */
  at: number;
  conversation: Conversation | undefined;
}

/** An event about several people, as history is, has a conversation only if its envelope names one. */
function sightingIn(event: LoggedEvent): Sighting {
  const [only, ...others] = event.type === "history.synced" ? [] : sightingsOf(event);
  return only && others.length === 0 ? only : inEnvelope(event);
}

/** By the inbox's own rule for who is who. */
function conversationOf(known: Known, event: LoggedEvent, sighting: Sighting): Conversation | undefined {
  const { groupId, phoneNumberId } = event;
  const [contact] = groupId === null ? whoIs(sighting, known.holdersOf(sighting.claims)) : [];
  if (groupId === null && !contact) return undefined;
  const state = known
    .conversationsOf(peerOf({ contactId: contact?.id ?? null, groupId }))
    .find((each) => each.phoneNumberId === phoneNumberId);
  return state && showConversation(state, contact);
}

/** The inbox must have applied these events, or their conversations may not exist yet. */
export async function triggersOf(
  db: SqlRunner,
  workspaceId: string,
  stored: StoredEvent[],
): Promise<Trigger[]> {
  const sighted = stored.map(parseEvent).map((event) => ({ event, sighting: sightingIn(event) }));
  const known = new Known(workspaceId);
  await loadFor(
    db,
    known,
    sighted.map(({ event, sighting }) => ({ event, sightings: [sighting], namings: [] })),
  );
  return sighted.map(({ event, sighting }) => ({
    event,
    part: sighting.part,
    at: Math.min(sighting.at, event.storedAt),
    conversation: conversationOf(known, event, sighting),
  }));
}

/** A reply as `POST /v1/messages` takes it. The event's own ids come first, since a contact can have several. */
export function replyTo({ event, conversation }: Trigger, { message }: Action): SendMessageInput {
  const from = event.phoneNumberId ?? "";
  if (event.groupId !== null) return { ...message, from, recipient_type: "group", to: event.groupId };
  const { wa_id: to, user_id: recipient } =
    (event.waId ?? event.userId)
      ? { wa_id: event.waId, user_id: event.userId }
      : (conversation?.contact ?? {});
  return { ...message, from, ...(to ? { to } : { recipient: recipient ?? undefined }) };
}

import { HOUR } from "@/lib/base/clock";
import { previousAttributes } from "@/lib/log/events/raised-fact";
import type { Part } from "@/lib/log/messages/parts";
import type { Conversation } from "../schemas";
import {
  conversationFact,
  showConversation,
  WINDOW_MS,
  type ContactState,
  type ConversationState,
} from "../state";
import { derivedId, type Draft, type Moment } from "./draft";
import { peerOf } from "./known";

const WARN_AFTER_MS = WINDOW_MS - HOUR;

function later(a: number | null, b: number | null): number | null {
  return a === null || (b !== null && b > a) ? b : a;
}

/** A receipt comes long after its message, and so says nothing of when that was sent. */
function datesMessage({ kind, item }: Part): boolean {
  return kind === "content" || (kind === "status" && (item.status === "sent" || item.status === "failed"));
}

function opensWindow({ kind, origin, isHistory, item }: Part): boolean {
  return (
    origin === "contact" &&
    !isHistory &&
    (kind === "reaction" || (kind === "content" && item.type !== "system"))
  );
}

function raiseUpdate(draft: Draft, { isNew }: Moment, before: Conversation, now: Conversation): void {
  if (isNew) draft.facts.push(conversationFact("updated", now, previousAttributes(before, now)));
}

function advance(conversation: ConversationState, part: Part, { isNew }: Moment): boolean {
  const { lastMessageAt, lastInboundAt } = conversation;
  if (datesMessage(part)) conversation.lastMessageAt = later(lastMessageAt, part.at);
  if (opensWindow(part)) conversation.lastInboundAt = later(lastInboundAt, part.at);
  const hasNewWindow = conversation.lastInboundAt !== lastInboundAt;
  const cameInTime = part.at + WINDOW_MS > part.storedAt;
  if (hasNewWindow && isNew && cameInTime) conversation.warnAt = part.at + WARN_AFTER_MS;
  return hasNewWindow || conversation.lastMessageAt !== lastMessageAt;
}

/** Finds or makes the conversation of a part. Undefined when it names neither a person nor a group. */
export function noteConversation(
  draft: Draft,
  moment: Moment,
  part: Part,
  party: ContactState | undefined,
): ConversationState | undefined {
  const { groupId, phoneNumberId } = part;
  if (groupId === null && !party) return undefined;
  const contact = groupId === null ? party : undefined;
  const contactId = contact?.id ?? null;
  const { event, ordinal, isNew } = moment;
  const siblings = draft.known.conversationsOf(peerOf({ contactId, groupId }));
  const known = siblings.find((sibling) => sibling.phoneNumberId === phoneNumberId);
  const conversation = known ?? {
    id: derivedId("cnv", event.id, ordinal),
    contactId,
    groupId,
    phoneNumberId,
    wabaId: event.wabaId,
    createdAt: event.storedAt,
    lastMessageAt: null,
    lastInboundAt: null,
    warnAt: null,
    isResolved: false,
    resolvedSeq: 0,
    mergedIds: [],
  };

  const reopens =
    conversation.isResolved &&
    part.kind === "content" &&
    opensWindow(part) &&
    part.seq > conversation.resolvedSeq;
  const before = reopens && showConversation(conversation, contact);
  if (advance(conversation, part, moment) || !known || reopens) draft.conversations.add(conversation);
  if (before) {
    conversation.isResolved = false;
    raiseUpdate(draft, moment, before, showConversation(conversation, contact));
  }
  if (!known) {
    siblings.push(conversation);
    if (isNew) draft.facts.push(conversationFact("created", showConversation(conversation, contact)));
  }
  return conversation;
}

function merge(kept: ConversationState, gone: ConversationState): void {
  if (later(kept.lastInboundAt, gone.lastInboundAt) !== kept.lastInboundAt) {
    kept.lastInboundAt = gone.lastInboundAt;
    kept.warnAt = gone.warnAt;
  }
  kept.lastMessageAt = later(kept.lastMessageAt, gone.lastMessageAt);
  kept.isResolved &&= gone.isResolved;
  kept.resolvedSeq = Math.max(kept.resolvedSeq, gone.resolvedSeq);
  kept.mergedIds = [...kept.mergedIds, gone.id, ...gone.mergedIds];
}

/** Gives `to` the conversations of a contact that was merged into it. Two with the same number become one. */
export function moveConversations(draft: Draft, moment: Moment, from: ContactState, to: ContactState): void {
  const siblings = draft.known.conversationsOf(to.id);
  for (const moved of draft.known.conversationsOf(from.id).splice(0)) {
    const twin = siblings.find(({ phoneNumberId }) => phoneNumberId === moved.phoneNumberId);
    const before = twin ? showConversation(twin, to) : showConversation(moved, from);
    if (twin) {
      merge(twin, moved);
      draft.conversations.delete(moved);
      draft.mergedConversations.set(moved.id, twin.id);
    } else {
      moved.contactId = to.id;
      siblings.push(moved);
    }
    draft.conversations.add(twin ?? moved);
    raiseUpdate(draft, moment, before, showConversation(twin ?? moved, to));
  }
}

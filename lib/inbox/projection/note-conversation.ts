import { HOUR } from "@/lib/base/clock";
import { previousAttributes } from "@/lib/log/events/raised-fact";
import { awaitsReply, type Part } from "@/lib/log/messages/parts";
import type { Conversation } from "../schemas";
import {
  conversationFact,
  showConversation,
  WINDOW_MS,
  type ContactState,
  type ConversationState,
} from "../state";
import { unusedId, type Draft, type Moment } from "./draft";
import { peerOf } from "./known";
import type { Sighting } from "./sightings";

const WARN_AFTER_MS = WINDOW_MS - HOUR;

function later(a: number | null, b: number | null): number | null {
  return a === null || (b !== null && b > a) ? b : a;
}

/** A receipt comes long after its message, and so says nothing of when that was sent. */
function datesMessage({ kind, item }: Part): boolean {
  return kind === "content" || (kind === "status" && (item.status === "sent" || item.status === "failed"));
}

function opensWindow(part: Part): boolean {
  return awaitsReply(part) || (part.kind === "reaction" && part.origin === "contact" && !part.isHistory);
}

function raiseUpdate(draft: Draft, { isNew }: Moment, before: Conversation, now: Conversation): void {
  if (isNew) draft.facts.push(conversationFact("updated", now, previousAttributes(before, now)));
}

function advance(conversation: ConversationState, { part, at }: Sighting, { event, isNew }: Moment): boolean {
  const { lastMessageAt, lastInboundAt } = conversation;
  if (part && datesMessage(part)) conversation.lastMessageAt = later(lastMessageAt, at);
  if (!part || opensWindow(part)) conversation.lastInboundAt = later(lastInboundAt, at);
  const hasNewWindow = conversation.lastInboundAt !== lastInboundAt;
  const cameInTime = at + WINDOW_MS > event.storedAt;
  if (hasNewWindow && isNew && cameInTime) conversation.warnAt = at + WARN_AFTER_MS;
  return hasNewWindow || conversation.lastMessageAt !== lastMessageAt;
}

type Start = Pick<ConversationState, "id" | "isResolved" | "resolvedSeq" | "warnAt">;

/**
 * When a rebuild parts two people, the second one's messages were in a conversation of the first. Theirs starts with
 * its status, and is that very conversation if the first had not written in it.
 */
function startOf(draft: Draft, moment: Moment, { claims }: Sighting, contact?: ContactState): Start {
  const id = unusedId("cnv", moment, []);
  const strangers =
    moment.isNew || !contact ? [] : draft.known.holdersOf(claims).filter((each) => each !== contact);
  for (const stranger of strangers) {
    const theirs = draft.known.conversationsOf(stranger.id);
    const shared = theirs.find(({ phoneNumberId }) => phoneNumberId === moment.event.phoneNumberId);
    if (!shared) continue;
    const { isResolved, resolvedSeq, warnAt } = shared;
    if (shared.id === id && (shared.lastMessageAt ?? shared.lastInboundAt) === null) {
      theirs.splice(theirs.indexOf(shared), 1);
      draft.conversations.delete(shared);
    } else {
      shared.mergedIds = shared.mergedIds.filter((mergedId) => mergedId !== id);
      shared.warnAt = null;
      draft.conversations.add(shared);
    }
    return { id: unusedId("cnv", moment, theirs), isResolved, resolvedSeq, warnAt };
  }
  return { id, isResolved: false, resolvedSeq: 0, warnAt: null };
}

/** Finds or makes the conversation of a message or a call. Undefined when it names neither a person nor a group. */
export function noteConversation(
  draft: Draft,
  moment: Moment,
  sighting: Sighting,
  party: ContactState | undefined,
): ConversationState | undefined {
  const { event, isNew } = moment;
  const { groupId, phoneNumberId } = event;
  if (groupId === null && !party) return undefined;
  const contact = groupId === null ? party : undefined;
  const contactId = contact?.id ?? null;
  const peer = groupId === null ? contact : draft.known.groups.get(groupId);
  const siblings = draft.known.conversationsOf(peerOf({ contactId, groupId }));
  const known = siblings.find((sibling) => sibling.phoneNumberId === phoneNumberId);
  const conversation = known ?? {
    contactId,
    groupId,
    phoneNumberId,
    wabaId: event.wabaId,
    createdAt: event.storedAt,
    lastMessageAt: null,
    lastInboundAt: null,
    mergedIds: [],
    ...startOf(draft, moment, sighting, contact),
  };

  const { part } = sighting;
  // A message that was left out comes after its turn, and nobody who resolved meanwhile has seen it.
  const reopens =
    conversation.isResolved &&
    part !== undefined &&
    awaitsReply(part) &&
    (isNew || part.seq > conversation.resolvedSeq);
  const before = reopens && showConversation(conversation, peer);
  if (advance(conversation, sighting, moment) || !known || reopens) draft.conversations.add(conversation);
  if (before) {
    conversation.isResolved = false;
    raiseUpdate(draft, moment, before, showConversation(conversation, peer));
  }
  if (!known) {
    siblings.push(conversation);
    if (isNew) draft.facts.push(conversationFact("created", showConversation(conversation, peer)));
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
  kept.mergedIds = [...new Set([...kept.mergedIds, gone.id, ...gone.mergedIds])];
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

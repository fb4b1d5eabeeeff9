import { DAY } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { Contact as ContactRow, Conversation as ConversationRow } from "@/lib/base/db/generated/client";
import { raisedFact } from "@/lib/log/events/raised-fact";
import type { AutomationMark } from "@/lib/log/messages/schemas";
import type { Fact } from "@/lib/whatsapp/fact";
import { profileOf, type Claim } from "./claims";
import type { Contact, Conversation } from "./schemas";

// Times are milliseconds here: the follower handles thousands of these a second.

export interface ContactState {
  id: string;
  createdAt: number;
  claims: Claim[];
  mergedIds: string[];
}

export interface GroupState {
  id: string;
  subject: string;
  namedAt: number;
  seq: number;
}

/** Whom a conversation is with. Undefined for a group whose subject is unknown. */
export type Peer = ContactState | Pick<GroupState, "subject"> | undefined;

export interface ConversationState {
  id: string;
  contactId: string | null;
  groupId: string | null;
  phoneNumberId: string | null;
  wabaId: string | null;
  createdAt: number;
  lastMessageAt: number | null;
  lastInboundAt: number | null;
  warnAt: number | null;
  isResolved: boolean;
  resolvedSeq: number;
  mergedIds: string[];
}

export const WINDOW_MS = DAY;

const iso = (milliseconds: number): string => new Date(milliseconds).toISOString();

export function contactState({ id, createdAt, claims, mergedIds }: ContactRow): ContactState {
  return { id, createdAt: createdAt.getTime(), claims: JSON.parse(claims) as Claim[], mergedIds };
}

function conversationState(row: ConversationRow): ConversationState {
  return {
    ...row,
    createdAt: row.createdAt.getTime(),
    lastMessageAt: row.lastMessageAt?.getTime() ?? null,
    lastInboundAt: row.lastInboundAt?.getTime() ?? null,
    warnAt: row.warnAt?.getTime() ?? null,
    resolvedSeq: Number(row.resolvedSeq),
  };
}

/** With `phoneNumberId`, as that number may see them. */
export function showContact(
  { id, claims, mergedIds, createdAt }: ContactState,
  phoneNumberId?: string | null,
): Contact {
  return { id, ...profileOf(claims, phoneNumberId), merged_ids: mergedIds, created_at: iso(createdAt) };
}

export function showConversation(state: ConversationState, peer: Peer): Conversation {
  return {
    id: state.id,
    status: state.isResolved ? "resolved" : "open",
    phone_number_id: state.phoneNumberId,
    waba_id: state.wabaId,
    contact_id: state.contactId,
    contact: peer && "claims" in peer ? showContact(peer, state.phoneNumberId) : null,
    group_id: state.groupId,
    group_subject: peer && "subject" in peer ? peer.subject : null,
    last_message_at: state.lastMessageAt === null ? null : iso(state.lastMessageAt),
    window_expires_at: state.lastInboundAt === null ? null : iso(state.lastInboundAt + WINDOW_MS),
    merged_ids: state.mergedIds,
    created_at: iso(state.createdAt),
  };
}

export function conversationFact(
  change: "created" | "updated" | "window_expiring",
  conversation: Conversation,
  previous?: Partial<Conversation>,
  automation?: AutomationMark,
): Fact {
  return raisedFact(
    `conversation.${change}`,
    { conversation, previous_attributes: previous, automation },
    {
      phoneNumberId: conversation.phone_number_id,
      wabaId: conversation.waba_id,
      waId: conversation.contact?.wa_id ?? null,
      userId: conversation.contact?.user_id ?? null,
      groupId: conversation.group_id,
    },
  );
}

export async function showConversations(
  db: Transaction,
  workspaceId: string,
  rows: ConversationRow[],
): Promise<Conversation[]> {
  const contacts = await db.contact.findMany({
    where: { workspaceId, id: { in: rows.flatMap(({ contactId }) => contactId ?? []) } },
  });
  const groups = await db.group.findMany({
    where: { workspaceId, id: { in: rows.flatMap(({ groupId }) => groupId ?? []) } },
  });
  const contactsById = new Map(contacts.map((row) => [row.id, contactState(row)]));
  const groupsById = new Map(groups.map((group) => [group.id, group]));
  return rows.map((row) =>
    showConversation(
      conversationState(row),
      contactsById.get(row.contactId ?? "") ?? groupsById.get(row.groupId ?? ""),
    ),
  );
}

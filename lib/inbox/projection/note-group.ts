import { conversationFact, showConversation } from "@/lib/inbox/state";
import type { LoggedEvent } from "@/lib/log/messages/logged-event";
import { idAt, objectsAt, textAt, timeAt, valueAt, type Loose } from "@/lib/log/messages/loose";
import type { Draft, Moment } from "./draft";
import { peerOf } from "./known";

const MAX_SUBJECT_LENGTH = 512;

/** A group's subject, as one event gives it. */
export interface Naming {
  groupId: string;
  subject: string;
  at: number;
}

/** Meta also reports the attempts that failed, with the subject that was asked for. */
function subjectIn(item: Loose): string | null {
  if (item.type === "group_create")
    return objectsAt(item, "errors").length > 0 ? null : textAt(item, "subject");
  return valueAt(item, "group_subject", "update_successful") === false
    ? null
    : textAt(item, "group_subject", "text");
}

export function namingsIn({ type, data, storedAt }: LoggedEvent): Naming[] {
  if (type !== "group.lifecycle_updated" && type !== "group.settings_updated") return [];
  return objectsAt(data, "groups").flatMap((item) => {
    const groupId = idAt(item, "group_id");
    const subject = subjectIn(item)?.slice(0, MAX_SUBJECT_LENGTH).replaceAll("\0", "").toWellFormed();
    // A change follows the creation, even within one second.
    const at = (timeAt(item, "timestamp") ?? storedAt) + (item.type === "group_create" ? 0 : 1);
    return groupId !== null && subject ? { groupId, subject, at } : [];
  });
}

/** The latest subject by Meta's time counts, whatever the order of arrival. It makes no conversation. */
export function noteGroup(
  draft: Draft,
  { event, isNew }: Omit<Moment, "ordinal">,
  { groupId, subject, at }: Naming,
): void {
  const held = draft.known.groups.get(groupId);
  if (held && (at < held.namedAt || (at === held.namedAt && subject <= held.subject))) return;
  const group = { id: groupId, subject, namedAt: at, seq: event.seq };
  draft.known.groups.set(groupId, group);
  draft.groups.set(groupId, group);
  if (!isNew || held?.subject === subject) return;
  for (const conversation of draft.known.conversationsOf(peerOf({ contactId: null, groupId }))) {
    const previous = { group_subject: held?.subject ?? null };
    draft.facts.push(conversationFact("updated", showConversation(conversation, group), previous));
  }
}

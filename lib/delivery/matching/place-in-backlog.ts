import { hash } from "node:crypto";
import { PRIORITY } from "@/lib/delivery/backlog/rows";
import type { StoredEvent } from "@/lib/log/store/stored-event";

export function priorityOf({ type }: Pick<StoredEvent, "type">): number {
  return type === "message.inbound" || type.startsWith("call.") ? PRIORITY.person : PRIORITY.live;
}

/**
 * An event's line at an endpoint that asks for order: its conversation, or else its account. A replay's lines are its
 * own. Two that share a hash only wait for each other.
 */
export function lineOf(
  { id, ordering }: { id: string; ordering: string },
  { phoneNumberId, groupId, userId, waId, wabaId }: StoredEvent,
  replayId = "",
): number | null {
  if (ordering === "none") return null;
  const party = groupId ?? userId ?? waId;
  // A stored id never holds a line break.
  const key = party === null ? wabaId : `${phoneNumberId}\n${party}`;
  return parseInt(hash("sha256", `${id}${replayId}\n${key}`).slice(0, 13), 16);
}

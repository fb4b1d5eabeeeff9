import { MINUTE } from "@/lib/base/clock";
import { WINDOW_MS } from "@/lib/inbox/state";
import type { LoggedEvent } from "@/lib/log/messages/logged-event";
import { textAt } from "@/lib/log/messages/loose";
import { automationOf, isPlaceholder } from "@/lib/log/messages/parts";
import { isOpenAt } from "./opening-hours";
import type { Rule } from "./rules";
import type { Action, Reason } from "./schemas";
import type { Trigger } from "./trigger";

// The reasons to skip an action that lie in the event itself. Those that lie in what else has happened in the
// conversation are in `judge-conversation.ts`.

export const ANSWER_WITHIN_MS = 15 * MINUTE;

const REASON_BY_EVENT_TYPE = new Map<string, Reason>([
  ["message.echo", "echo"],
  ["message.outbound", "echo"],
  ["history.synced", "history"],
]);

const REASON_BY_MESSAGE_TYPE = new Map<unknown, Reason>([
  ["reaction", "reaction"],
  ["system", "system_message"],
  ["edit", "edit"],
  ["revoke", "edit"],
]);

/** Besides messages. Any other is about no one person, or about a chat that another app controls. */
const ANSWERABLE_TYPES = new Set([
  "message.status",
  "call.updated",
  "user.preferences_updated",
  "contact.created",
  "conversation.created",
  "conversation.updated",
  "conversation.window_expiring",
]);

/** The record of a run, and what a run has sent or resolved. If these ran automations, there would be no end. */
function isOwnOutput(event: LoggedEvent): boolean {
  return (
    ["automation.completed", "automation.failed"].includes(event.type) || automationOf(event) !== undefined
  );
}

/** The inbox raises these while it applies another event, which may be old, an echo or history. */
function isSideEffect({ type, data }: LoggedEvent): boolean {
  if (type === "conversation.updated") return textAt(data, "previous_attributes", "status") !== "open";
  return type === "contact.created" || type === "conversation.created";
}

function whyNoNewMessage({ event, part }: Trigger): Reason | undefined {
  if (event.type !== "message.inbound" || !part)
    return REASON_BY_EVENT_TYPE.get(event.type) ?? "not_a_message";
  return isPlaceholder(part) ? "placeholder" : REASON_BY_MESSAGE_TYPE.get(part.item.type);
}

function whyNoReply(trigger: Trigger, now: number): Reason | undefined {
  const { event, conversation } = trigger;
  const reason = ANSWERABLE_TYPES.has(event.type) ? undefined : whyNoNewMessage(trigger);
  if (reason) return reason;
  if (!conversation) return "no_conversation";
  if (isSideEffect(event)) {
    if (conversation.window_expires_at === null) return "not_a_message";
    const lastHeardAt = Date.parse(conversation.window_expires_at) - WINDOW_MS;
    if (now - lastHeardAt > ANSWER_WITHIN_MS) return "too_old";
  }
  return now - trigger.at > ANSWER_WITHIN_MS ? "too_old" : undefined;
}

/** Gives why the event itself rules the action out, or undefined if it does not. */
export function judgeEvent({ hours }: Rule, action: Action, trigger: Trigger, now: Date): Reason | undefined {
  if (isOwnOutput(trigger.event)) return "own_output";
  if (hours && isOpenAt(hours, new Date(trigger.event.storedAt)) !== (hours.when === "open"))
    return "outside_hours";
  switch (action.type) {
    case "reply":
      return whyNoReply(trigger, now.getTime());
    case "mark_read":
      return whyNoNewMessage(trigger);
    case "resolve":
      return trigger.conversation ? undefined : "no_conversation";
    case "alert":
      return undefined;
  }
}

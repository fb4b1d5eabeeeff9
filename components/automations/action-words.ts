import type { ActionType } from "@/lib/inbox/automations/schemas";

/** In the order that suits most rules: an alert waits for nothing, and only what was answered is resolved. */
export const ACTION_WORDS: Record<ActionType, { todo: string; done: string; notDone: string }> = {
  alert: { todo: "Raise an alert", done: "Raised an alert", notDone: "No alert" },
  mark_read: { todo: "Mark the message read", done: "Marked read", notDone: "Not marked read" },
  reply: { todo: "Reply", done: "Replied", notDone: "No reply" },
  resolve: { todo: "Resolve the conversation", done: "Resolved", notDone: "Not resolved" },
};

import type { Context } from "@/lib/access/context";
import { notFound } from "@/lib/base/errors";
import { mismatchOf } from "@/lib/delivery/matching/subscription";
import { eventWithId } from "@/lib/log/store/read";
import { payloadExpired, windowStart, withinWindow } from "@/lib/log/store/retention-window";
import { judge } from "./judge-conversation";
import { findAutomation } from "./read-automations";
import { toRule, type Rule } from "./rules";
import { reasonOf, showReason, statusOf, type Outcome } from "./runs";
import { DEFAULT_COLUMNS, ruleColumns } from "./save-automation";
import type { AutomationPreview, PreviewAutomationInput, PreviewDraftInput } from "./schemas";
import { replyTo, triggersOf } from "./trigger";

const MISMATCHES = {
  type_not_subscribed: "The automation does not take this type of event.",
  filtered_out: "The automation's filter does not match this event.",
};

/** As of the moment when the event was stored, or every event but the newest would only be too old. */
async function preview(context: Context, rule: Rule, eventId: string): Promise<AutomationPreview> {
  const { db, workspaceId } = context;
  const stored = await eventWithId(db, workspaceId, eventId);
  if (!stored) throw notFound("event");
  const event = withinWindow(stored, await windowStart(context));
  const [trigger] = await triggersOf(db, workspaceId, event.data === null ? [] : [event]);
  if (!trigger) throw payloadExpired("This event's content has expired or been erased.");

  const about = { event_id: event.id, conversation_id: trigger.conversation?.id ?? null };
  const mismatch = mismatchOf(rule, { ...event, onlyEndpointId: null });
  if (mismatch) {
    const reason = mismatch === "filtered_out" ? mismatch : "type_not_subscribed";
    return {
      ...about,
      matches: false,
      would_run: false,
      reason,
      explanation: MISMATCHES[reason],
      actions: [],
    };
  }

  const occasion = { db, workspaceId, rule, trigger, now: event.createdAt, beforeSeq: event.seq };
  const outcomes: Outcome[] = [];
  const actions: AutomationPreview["actions"] = [];
  for (const action of rule.actions) {
    const { type } = action;
    const reason = event.isTest ? "sample" : await judge(occasion, action, outcomes);
    outcomes.push({ type, status: reason ? "skipped" : "completed", reason });
    const request = type === "reply" && !reason ? replyTo(trigger, action) : null;
    actions.push({ type, would_run: !reason, ...showReason(reason), request });
  }
  const would_run = statusOf(outcomes) !== "skipped";
  return { ...about, matches: true, would_run, ...showReason(reasonOf(outcomes)), actions };
}

/** What an automation would do with one event, whether it is on or off. Nothing is sent or stored. */
export async function previewAutomation(
  context: Context,
  id: string,
  input: PreviewAutomationInput,
): Promise<AutomationPreview> {
  const saved = await findAutomation(context.db, context.workspaceId, id);
  return preview(context, toRule({ ...saved, ...ruleColumns(saved, input) }), input.event_id);
}

/** The same for one that is not saved, which has no cooldown running. */
export function previewDraft(context: Context, input: PreviewDraftInput): Promise<AutomationPreview> {
  const draft = { id: "", name: "", enabledAfterSeq: null, ...ruleColumns(DEFAULT_COLUMNS, input) };
  return preview(context, toRule(draft), input.event_id);
}

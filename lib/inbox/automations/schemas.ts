import { z } from "zod";
import { expectedValues, listOf, oneOf, prefixedId, text, wholeNumber } from "@/lib/base/input";
import { labelFields, labelFilter, labelsShape } from "@/lib/base/labels";
import { timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";
import { eventTypePattern } from "@/lib/log/events/schemas";
import { textAt, valueAt, type Loose } from "@/lib/log/messages/loose";
import { hoursSchema, shownHoursSchema } from "./opening-hours";

export const ACTION_TYPES = ["reply", "mark_read", "resolve", "alert"] as const;
export const RUN_STATUSES = ["pending", "completed", "failed", "skipped"] as const;
export const DEFAULT_COOLDOWN_MINUTES = 60;
export const MAX_TEXT_LENGTH = 4096;
const MAX_COOLDOWN_MINUTES = 30 * 24 * 60;
const MAX_MESSAGE_BYTES = 32 * 1024;

/** Why a run, or one of its actions, was skipped. */
export const REASONS = {
  outside_hours: "The event came outside the hours in which this automation runs.",
  own_output: "The event came of an automation's own doing.",
  cooldown: "The automation had already acted in this conversation within its cooldown.",
  echo: "Your business sent this message.",
  history: "This is chat history, and not a new message.",
  reaction: "This is a reaction, and not a new message.",
  edit: "This edits or deletes an earlier message.",
  system_message: "This is a notice from WhatsApp, and not the person's message.",
  placeholder: "Meta has only announced this message. The message itself follows as another event.",
  not_a_message: "The event is not a message from a person.",
  too_old: "The message was over 15 minutes old.",
  no_conversation: "The event belongs to no conversation.",
  window_closed: "The 24-hour reply window is shut, and the reply is not a template.",
  person_answered: "A person had answered in this conversation within the hour.",
  already_replied: "Another automation had replied to this event.",
  hourly_limit: "This conversation had had ten automatic replies within the hour.",
  reply_not_sent: "The reply was not sent, so the conversation stays open.",
  newer_message: "A newer message has come in, so the conversation stays open.",
  switched_off: "The automation was switched off, changed or deleted before it could act.",
  erased: "The event was erased before the automation could act.",
  sample: "This is a sample, and samples run no automation.",
};

export type Reason = keyof typeof REASONS;

const SET_BY_POSTERN = ["from", "to", "recipient", "recipient_type", "status"];

/** Meta judges the rest when it is sent. These are the slips that would fail every run, or reach somebody else. */
function problemsOfMessage(message: Loose): [path: string[], problem: string][] {
  const problems = SET_BY_POSTERN.filter((key) => key in message).map((key): [string[], string] => [
    [key],
    "Leave this out: a reply goes to the event's conversation, from its number.",
  ]);
  const type = textAt(message, "type")?.toLowerCase() ?? "text";
  const body = textAt(message, "text", "body")?.trim();
  if (type === "text" && !body) problems.push([["text", "body"], "Give the words of the reply."]);
  else if (type === "text" && [...(body ?? "")].length > MAX_TEXT_LENGTH)
    problems.push([["text", "body"], `Use at most ${MAX_TEXT_LENGTH} characters.`]);
  else if (!valueAt(message, type))
    problems.push([[type], "Give the content of the message under this key."]);
  if (new TextEncoder().encode(JSON.stringify(message)).length > MAX_MESSAGE_BYTES)
    problems.push([[], "Use at most 32 KiB."]);
  return problems;
}

const MESSAGE_EXAMPLE = `Meta's message body, such as {"type": "text", "text": {"body": "Hello"}}`;

const actionInput = z
  .strictObject(
    {
      type: oneOf(ACTION_TYPES),
      message: z
        .record(z.string(), z.unknown(), `Use ${MESSAGE_EXAMPLE}.`)
        .optional()
        .describe("For reply: Meta's own message body, without an addressee."),
    },
    'Use an object, such as {"type": "mark_read"}.',
  )
  .superRefine(({ type, message }, context) => {
    const refuse = (path: string[], problem: string): void =>
      context.addIssue({ code: "custom", path: ["message", ...path], message: problem });
    if (type !== "reply") return message && refuse([], "Only a reply has a message.");
    if (!message) return refuse([], `Give ${MESSAGE_EXAMPLE}.`);
    for (const [path, problem] of problemsOfMessage(message)) refuse(path, problem);
  });

const ruleFields = {
  event_types: z
    .array(eventTypePattern, 'Use a list of event types, such as ["message.inbound"].')
    .min(1, "Give at least one event type.")
    .max(200, "Give at most 200 event types.")
    .describe('Exact types, families such as "template.*", or "*".'),
  filter: z
    .record(z.string(), z.unknown(), 'Use an object, such as {"data.message.type": "text"}.')
    .nullish()
    .describe("As an endpoint's filter: MongoDB's query language, over the envelope without raw."),
  hours: hoursSchema.nullish().describe("Null for any time."),
  cooldown_minutes: wholeNumber(0, MAX_COOLDOWN_MINUTES)
    .nullish()
    .describe(
      `For this long after an action, it is not done again in that conversation. ${DEFAULT_COOLDOWN_MINUTES} by default.`,
    ),
  actions: z
    .array(actionInput, "Use a list of actions.")
    .min(1, "Give at least one action.")
    .refine(
      (actions) => new Set(actions.map(({ type }) => type)).size === actions.length,
      "Give each type of action once at most.",
    )
    .describe("Done in this order."),
};

export const createAutomationSchema = z.strictObject({
  name: text(200),
  ...ruleFields,
  enabled: z.boolean("Use true or false.").optional().describe("True by default."),
  ...labelFields,
});

export const updateAutomationSchema = createAutomationSchema.partial().extend({ expected: expectedValues });

export const listAutomationsSchema = z.strictObject({ ...idPageQuery, ...labelFilter });

const actionSchema = z.object({
  type: z.enum(ACTION_TYPES),
  message: z.record(z.string(), z.unknown()).optional(),
});

export const automationSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    enabled: z.boolean(),
    event_types: z.array(z.string()),
    filter: z.record(z.string(), z.unknown()).nullable(),
    hours: shownHoursSchema.nullable(),
    cooldown_minutes: z.int(),
    actions: z.array(actionSchema),
    ...labelsShape,
    created_at: timestamp,
    updated_at: timestamp,
  })
  .meta({ id: "Automation" });

const skipShape = {
  reason: z
    .enum(Object.keys(REASONS) as [Reason])
    .nullable()
    .describe("Why it was skipped."),
  explanation: z.string().nullable().describe("The reason, in plain words."),
};

const actionResultSchema = z.object({
  type: z.enum(ACTION_TYPES),
  status: z.enum(RUN_STATUSES),
  ...skipShape,
  message_id: z.string().nullable().describe("The reply that was sent."),
  error: z
    .object({
      message: z.string(),
      meta_code: z.number().nullable(),
      may_have_happened: z.boolean().describe("Meta's answer never came, and it was not asked twice."),
    })
    .nullable(),
});

export const runSchema = z
  .object({
    id: z.string(),
    automation_id: z.string(),
    automation_name: z.string().describe("As it was then."),
    event_id: z.string(),
    event_type: z.string(),
    conversation_id: z.string().nullable(),
    status: z.enum(RUN_STATUSES).describe("failed if any action failed, and skipped if all were skipped."),
    ...skipShape,
    actions: z.array(actionResultSchema),
    created_at: timestamp,
    finished_at: timestamp.nullable(),
  })
  .meta({ id: "AutomationRun" });

export const listRunsSchema = z.strictObject({
  ...idPageQuery,
  automation_id: listOf(prefixedId("aut")).optional(),
  event_id: prefixedId("evt").optional(),
  status: listOf(oneOf(RUN_STATUSES)).optional(),
});

export const previewAutomationSchema = z
  .strictObject(ruleFields)
  .partial()
  .extend({ event_id: prefixedId("evt") })
  .describe("Each field beside event_id stands in for the automation's own.");

export const previewDraftSchema = z.strictObject({ event_id: prefixedId("evt"), ...ruleFields });

export const automationPreviewSchema = z
  .object({
    event_id: z.string(),
    matches: z.boolean().describe("Whether the event is of its types, and passes its filter."),
    would_run: z.boolean().describe("Whether any action would be done."),
    reason: z.enum(["type_not_subscribed", "filtered_out", ...(Object.keys(REASONS) as Reason[])]).nullable(),
    explanation: skipShape.explanation,
    conversation_id: z.string().nullable(),
    actions: z
      .array(
        z.object({
          type: z.enum(ACTION_TYPES),
          would_run: z.boolean(),
          ...skipShape,
          request: z
            .record(z.string(), z.unknown())
            .nullable()
            .describe("For a reply that would be sent: its body, as POST /v1/messages takes it."),
        }),
      )
      .describe("Empty if the event does not match."),
  })
  .meta({ id: "AutomationPreview" });

export type Action = z.infer<typeof actionSchema>;
export type ActionType = Action["type"];
export type ActionResult = z.infer<typeof actionResultSchema>;
export type Automation = z.infer<typeof automationSchema>;
export type AutomationPreview = z.infer<typeof automationPreviewSchema>;
export type Run = z.infer<typeof runSchema>;
export type CreateAutomationInput = z.infer<typeof createAutomationSchema>;
export type UpdateAutomationInput = z.infer<typeof updateAutomationSchema>;
export type ListAutomationsInput = z.infer<typeof listAutomationsSchema>;
export type ListRunsInput = z.infer<typeof listRunsSchema>;
export type PreviewAutomationInput = z.infer<typeof previewAutomationSchema>;
export type PreviewDraftInput = z.infer<typeof previewDraftSchema>;

import { after, HOUR, MINUTE } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import { sql } from "@/lib/base/db/sql";
import { isInConversation } from "@/lib/inbox/conversations/unseen-message";
import type { Conversation } from "@/lib/inbox/schemas";
import { WINDOW_MS } from "@/lib/inbox/state";
import { parseEvent, type LoggedEvent } from "@/lib/log/messages/logged-event";
import { objectAt, textAt, valueAt } from "@/lib/log/messages/loose";
import { automationOf, awaitsReply, partsOf } from "@/lib/log/messages/parts";
import { firstSeqAt } from "@/lib/log/store/head";
import { readEvents } from "@/lib/log/store/read";
import { toStoredText } from "@/lib/log/store/stored-event";
import { decodeWamid } from "@/lib/whatsapp/wamid";
import { judgeEvent } from "./judge-event";
import type { Rule } from "./rules";
import type { Action, ActionResult, Reason } from "./schemas";
import type { Trigger } from "./trigger";

// The reasons to skip an action that lie in what else has happened. They are weighed just before the action, and a
// conversation's runs go one at a time, so each sees all that the runs before it did.

const MAX_REPLIES_AN_HOUR = 10;
const LOOKED_THROUGH = { limit: 200, maxBytes: 2 * 1024 * 1024, order: "desc" } as const;

/** One automation, about to act on one event. */
export interface Occasion {
  db: Transaction;
  workspaceId: string;
  rule: Rule;
  trigger: Trigger;
  now: Date;
  /** For a preview, which must not see what came after its event. */
  beforeSeq?: number;
}

type InConversation = Occasion & { conversation: Conversation };

/** Counts the earlier runs that set about an action in the conversation, whatever came of it. */
function timesActed(
  { db, workspaceId, trigger, conversation }: InConversation,
  { type }: Action,
  since: Date,
  automationId?: string,
): Promise<number> {
  return db.automationRun.count({
    where: {
      workspaceId,
      automationId,
      conversationId: { in: [conversation.id, ...conversation.merged_ids] },
      actedAt: { gt: since },
      acted: { has: type },
      eventSeq: { lt: trigger.event.seq },
    },
  });
}

/** What the business has sent lately. It asks the log, since the inbox may not have applied that yet. */
async function sentLately(occasion: InConversation): Promise<LoggedEvent[]> {
  const { db, workspaceId, conversation, now, beforeSeq = Number.MAX_SAFE_INTEGER } = occasion;
  const where = sql`
    e.seq >= ${await firstSeqAt(db, workspaceId, after(now, -HOUR))}::bigint AND e.seq < ${beforeSeq}::bigint
    AND e.type IN ('message.echo', 'message.outbound') AND ${await isInConversation(db, workspaceId, conversation)}`;
  return (await readEvents(db, workspaceId, { where, ...LOOKED_THROUGH })).events.map(parseEvent);
}

function isTemplate(message: unknown): boolean {
  return textAt(message, "type")?.toLowerCase() === "template";
}

/** Behind an API key may be a person at a help desk. Only a template from one is taken for a notification. */
function isPersonsAnswer(event: LoggedEvent, now: Date): boolean {
  if (event.type === "message.echo") return partsOf(event).some(({ at }) => now.getTime() - at < HOUR);
  if (automationOf(event)) return false;
  return valueAt(event.data, "from_console") === true || !isTemplate(objectAt(event.data, "request"));
}

/** A status can come days after its message, or at once under the other spelling of its wamid. */
async function isStatusOfAutomatic(
  { db, workspaceId, trigger }: Occasion,
  lately: LoggedEvent[],
): Promise<boolean> {
  const { type, wamid } = trigger.event;
  if (type !== "message.status" || wamid === null) return false;
  const where = sql`e.wamid = ${toStoredText(wamid)} AND e.type = 'message.outbound'`;
  const { events } = await readEvents(db, workspaceId, { where, limit: 1, maxBytes: 0 });
  const stemIn = (spelling: string | null): string | null => decodeWamid(spelling ?? "")?.stem ?? spelling;
  return [...events.map(parseEvent), ...lately].some(
    (sent) => automationOf(sent) && stemIn(sent.wamid) === stemIn(wamid),
  );
}

/** A new message opens the window itself, also while a rebuild has cleared the conversation's times. */
function isWindowOpen({ trigger: { part, at }, conversation, now }: InConversation): boolean {
  if (part && awaitsReply(part) && now.getTime() < at + WINDOW_MS) return true;
  return conversation.window_expires_at !== null && now < new Date(conversation.window_expires_at);
}

async function whyNoReply(occasion: InConversation, action: Action): Promise<Reason | undefined> {
  const { db, workspaceId, rule, trigger, now } = occasion;
  const lately = await sentLately(occasion);
  if (await isStatusOfAutomatic(occasion, lately)) return "own_output";
  if (!isTemplate(action.message) && !isWindowOpen(occasion)) return "window_closed";
  if (lately.some((event) => isPersonsAnswer(event, now))) return "person_answered";
  const others = { workspaceId, eventSeq: trigger.event.seq, automationId: { not: rule.id } };
  if ((await db.automationRun.count({ where: { ...others, acted: { has: "reply" } } })) > 0)
    return "already_replied";
  return (await timesActed(occasion, action, after(now, -HOUR))) >= MAX_REPLIES_AN_HOUR
    ? "hourly_limit"
    : undefined;
}

/** Gives why an action is not to be done now, or undefined if it is. `earlier` are the run's actions before it. */
export async function judge(
  occasion: Occasion,
  action: Action,
  earlier: Pick<ActionResult, "type" | "status">[],
): Promise<Reason | undefined> {
  const { rule, trigger, now } = occasion;
  const reason = judgeEvent(rule, action, trigger, now);
  if (reason || !trigger.conversation) return reason;

  const within = { ...occasion, conversation: trigger.conversation };
  // Each action cools down by itself, or marking one message read would use up the reply to the next.
  const cooledBy = after(now, -rule.cooldownMinutes * MINUTE);
  if (rule.cooldownMinutes > 0 && (await timesActed(within, action, cooledBy, rule.id)) > 0)
    return "cooldown";
  if (action.type === "reply") return whyNoReply(within, action);
  const isUnanswered = earlier.some(({ type, status }) => type === "reply" && status !== "completed");
  return action.type === "resolve" && isUnanswered ? "reply_not_sent" : undefined;
}

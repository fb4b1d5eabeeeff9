import type { Context } from "@/lib/access/context";
import { sql } from "@/lib/base/db/sql";
import { PosternError } from "@/lib/base/errors";
import { graphFailureOf } from "@/lib/base/graph/failures";
import { updateConversation } from "@/lib/inbox/conversations/one-conversation";
import { isInConversation } from "@/lib/inbox/conversations/unseen-message";
import { markReadAtMeta } from "@/lib/inbox/sending/mark-read";
import { sendMessage } from "@/lib/inbox/sending/send-message";
import { parseEvent } from "@/lib/log/messages/logged-event";
import { messageRowIds, toMessageId } from "@/lib/log/messages/message-id";
import { automationOf } from "@/lib/log/messages/parts";
import type { AutomationMark } from "@/lib/log/messages/schemas";
import { readEvents } from "@/lib/log/store/read";
import type { Outcome } from "./runs";
import type { Action } from "./schemas";
import { replyTo, type Trigger } from "./trigger";

/** `isWorthRetrying` only when Meta surely did nothing, and may well do it in a moment. */
export type Attempt = Omit<Outcome, "type"> & { isWorthRetrying?: boolean };

const CUT_SHORT =
  "Postern stopped while it was doing this, so the outcome is unknown. It was not done again. Look in the conversation.";

function failed(error: unknown): Attempt {
  if (!(error instanceof PosternError)) throw error;
  const { reason, outcome, message_id } = error.details;
  if (reason === "unseen_message") return { status: "skipped", reason: "newer_message" };
  if (outcome === "sent") return { status: "completed", message_id: String(message_id) };
  const failure = graphFailureOf(error);
  return {
    status: "failed",
    error: {
      message: error.message,
      meta_code: failure?.meta_code ?? null,
      may_have_happened: outcome === "unknown",
    },
    isWorthRetrying: outcome === "not_sent" || reason === "rate_limited",
  };
}

/** Does one action through the operation that the API has for it. An alert is raised with its record, and not here. */
export async function act(
  context: Context,
  trigger: Trigger,
  action: Action,
  mark: AutomationMark,
): Promise<Attempt> {
  const { event, conversation } = trigger;
  try {
    if (action.type === "reply")
      return {
        status: "completed",
        message_id: (await sendMessage(context, replyTo(trigger, action), mark)).id,
      };
    if (action.type === "mark_read") await markReadAtMeta(context, event);
    if (action.type === "resolve")
      await updateConversation(
        context,
        conversation?.id ?? "",
        { status: "resolved", seen_seq: event.seq },
        mark,
      );
    return { status: "completed" };
  } catch (error) {
    return failed(error);
  }
}

/** For an action that was begun and has no result. It is never done again, but a reply may have got as far as the log. */
export async function afterCrash(
  { db, vault, workspaceId }: Context,
  trigger: Trigger | undefined,
  { type }: Outcome,
  runId: string,
): Promise<Attempt> {
  if (type === "reply" && trigger?.conversation) {
    const where = sql`e.seq > ${trigger.event.seq}::bigint AND e.type = 'message.outbound'
      AND ${await isInConversation(db, workspaceId, trigger.conversation)}`;
    const { events } = await readEvents(db, workspaceId, { where, limit: 50, maxBytes: 1024 * 1024 });
    const sent = events.map(parseEvent).find((event) => automationOf(event)?.run_id === runId);
    if (sent?.wamid)
      return { status: "completed", message_id: toMessageId(messageRowIds(vault, workspaceId)(sent.wamid)) };
  }
  return { status: "failed", error: { message: CUT_SHORT, meta_code: null, may_have_happened: true } };
}

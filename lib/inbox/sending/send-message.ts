import { recordAudit } from "@/lib/access/audit/record-audit";
import { noteClientFiles } from "@/lib/access/clients/client-files";
import type { Context } from "@/lib/access/context";
import type { Connection as ConnectionRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { graphFailureOf } from "@/lib/base/graph/failures";
import { raiseEvents } from "@/lib/ingest/commit/commit";
import { graphOf } from "@/lib/ingest/sources/graph-of-source";
import { raisedFact } from "@/lib/log/events/raised-fact";
import { idAt, type Loose } from "@/lib/log/messages/loose";
import { messageRowIds, toMessageId } from "@/lib/log/messages/message-id";
import type { AutomationMark } from "@/lib/log/messages/schemas";
import { lockHead } from "@/lib/log/store/head";
import { explainMetaError } from "@/lib/whatsapp/error-codes";
import type { Fact } from "@/lib/whatsapp/fact";
import { phoneDigits } from "@/lib/whatsapp/phone-spellings";
import { checkFilesToSend } from "./clients-files";
import { findNumber, refuseIfDirect } from "@/lib/inbox/find-number";
import { templateNamedIn } from "./list-templates";
import { metaAnswerSchema, type MetaAnswer, type SendMessageInput, type SentMessage } from "./schemas";

const UNKNOWN_OUTCOME =
  "Meta gave no answer, so the outcome is unknown: the message may have been sent. If it was, its status will appear in the conversation. Look there before you send it again.";

/** Says whether the message went out, and frees the Idempotency-Key only when it surely did not. */
function sendFailure(error: unknown, to = ""): unknown {
  const failure = graphFailureOf(error);
  if (!failure) return error;
  if (failure.outcome === "unknown") return new PosternError("meta_error", UNKNOWN_OUTCOME, failure);
  const known =
    failure.reason === "refused" ? explainMetaError(failure.meta_code ?? -1, phoneDigits(to)) : undefined;
  const advice = known ? `${known.title}. ${known.advice} ` : "";
  return new PosternError("meta_error", advice + (error as Error).message, {
    ...failure,
    // Meta does not say how far it had got when it had a fault of its own.
    safe_to_retry: failure.reason !== "passing_fault" && (failure.http_status ?? 0) < 500,
  });
}

const USER_ID = /^[A-Z]{2}\.\w/;

function requestOf({ from: _, to, ...rest }: SendMessageInput): Loose {
  // Meta answers 200 to a user id in `to`, and then never delivers.
  const addressee = to !== undefined && USER_ID.test(to) ? { recipient: to } : { to };
  return { messaging_product: "whatsapp", ...addressee, ...rest };
}

function outboundFact(
  { phoneNumberId, wabaId }: ConnectionRow,
  data: { request: Loose; response: MetaAnswer; template: object | undefined },
  wamid: string,
): Fact {
  const { request, response } = data;
  const to = idAt(request, "to");
  const contact = response.contacts?.[0];
  const addressee =
    request.recipient_type === "group"
      ? { groupId: to }
      : {
          waId: idAt(contact, "wa_id") ?? (to && (phoneDigits(to) ?? to)),
          // Given both, Meta ignores `recipient`, which may then be someone else's.
          userId: idAt(contact, "user_id") ?? (to ? null : idAt(request, "recipient")),
        };
  return raisedFact("message.outbound", data, { phoneNumberId, wabaId, wamid, ...addressee });
}

async function record(
  context: Context,
  connectionId: string,
  messageId: string,
  fact: Fact,
): Promise<string | null> {
  const { db, workspaceId } = context;
  const raised = await db.$transaction(async (transaction) => {
    await recordAudit(transaction, context, { action: "message.sent", targetId: messageId });
    // A change of mode takes this lock too, so a number that went direct during the send is seen here.
    await lockHead(transaction, workspaceId);
    const isDirect = await transaction.connection.count({
      where: { id: connectionId, workspaceId, mode: "direct" },
    });
    return raiseEvents(context, transaction, workspaceId, isDirect ? [] : [fact]);
  });
  raised.wake();
  return raised.events[0]?.id ?? null;
}

/** Automations go by this, so as not to answer themselves or talk over a person. A program's send has no mark. */
function senderOf({ actor }: Context, automation: AutomationMark | undefined): object {
  if (automation) return { automation };
  return actor.type === "api_key" ? {} : { from_console: true };
}

/** Asks Meta once, whatever happens. */
export async function sendMessage(
  context: Context,
  input: SendMessageInput,
  automation?: AutomationMark,
): Promise<SentMessage> {
  const connection = await findNumber(context, input.from, "from");
  refuseIfDirect(connection);
  const request = requestOf(input);
  const files = await checkFilesToSend(context, connection.phoneNumberId, request);
  await noteClientFiles(context.db, files, context.clock.now());
  const template = await templateNamedIn(context, connection, request);
  const response = await graphOf(context, connection.source)
    .post([connection.phoneNumberId, "messages"], metaAnswerSchema, request)
    .catch((error: unknown) => Promise.reject(sendFailure(error, input.to)));

  const { contacts, messages } = response;
  const wamid = messages[0]?.id ?? "";
  const id = toMessageId(messageRowIds(context.vault, context.workspaceId)(wamid));
  const eventId = await record(
    context,
    connection.id,
    id,
    outboundFact(connection, { request, response, template, ...senderOf(context, automation) }, wamid),
  ).catch((err: unknown) => {
    context.log.error({ err, message_id: id }, "A message was sent but not recorded");
    throw new PosternError(
      "unavailable",
      "Meta accepted the message, but Postern could not record it. Do not send it again.",
      {
        outcome: "sent",
        message_id: id,
      },
    );
  });
  return { id, wamid, event_id: eventId, contacts, messages };
}

import { randomUUID } from "node:crypto";
import { checkTemplate } from "./check-template";
import { readMessageBody, type MessageBody } from "./message-body";
import {
  GraphRefusal,
  type Addressee,
  type CallBody,
  type GraphState,
  type SentMessage,
  type StandInApp,
  type StandInNumber,
} from "./state";
import { deliverStatus } from "./webhooks";
import { isWindowOpen } from "./windows";

const USER_ID = /^[A-Z]{2}\.(ENT\.)?[A-Za-z\d]{1,128}$/;
const WINDOW_SHUT = {
  code: 131047,
  title: "Re-engagement message",
  message: "Re-engagement message",
  error_data: { details: "The customer has not written to this number in the last 24 hours." },
};

/** `to` wins when both are given. */
function addresseeOf({ to, recipient, recipient_type }: MessageBody): Addressee {
  if (to === undefined) {
    if (recipient && USER_ID.test(recipient) && recipient_type === "individual")
      return { kind: "user_id", id: recipient };
    throw GraphRefusal.of(
      100,
      "Give a phone number or a group in to, or a business-scoped user id in recipient",
    );
  }
  if (recipient_type === "group") return { kind: "group", id: to };
  const id = to.replace(/\D/g, "");
  if (!USER_ID.test(to) && !/^\d{7,15}$/.test(id))
    throw GraphRefusal.of(131009, "The phone number is malformed");
  return { kind: "wa_id", id };
}

function fateOf(
  number: StandInNumber,
  { to, template }: MessageBody,
  { id }: Addressee,
): SentMessage["fate"] {
  if (to !== undefined && USER_ID.test(to)) return "lost";
  return template || isWindowOpen(number, id) ? "deliverable" : "window_shut";
}

/** Meta accepts a message that the 24-hour window forbids, and tells of it only in a `failed` status. */
export function sendMessage(
  state: GraphState,
  app: StandInApp,
  number: StandInNumber,
  body: CallBody = {},
): object {
  const message = readMessageBody(body);
  const addressee = addresseeOf(message);
  const template = message.template && checkTemplate(number.account.templates, message.template);
  if (template?.category === "AUTHENTICATION" && addressee.kind === "user_id")
    throw GraphRefusal.of(131062, "An authentication template needs a phone number");
  if (addressee.id === number.displayNumber.replace(/\D/g, ""))
    throw GraphRefusal.of(131021, "The number cannot write to itself");

  const wamid = `wamid.${randomUUID().replaceAll("-", "")}`;
  const sent = { phoneNumberId: number.id, wamid, body, addressee, fate: fateOf(number, message, addressee) };
  state.sent.push(sent);
  state.onSend?.(sent);
  if (sent.fate === "window_shut")
    void deliverStatus(state, app, sent, { status: "failed", errors: [WINDOW_SHUT] });
  const contact = {
    input: message.to ?? message.recipient,
    ...(addressee.kind !== "group" && { [addressee.kind]: addressee.id }),
  };
  return { messaging_product: "whatsapp", contacts: [contact], messages: [{ id: wamid }] };
}

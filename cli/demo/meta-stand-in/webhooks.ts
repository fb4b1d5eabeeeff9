import { randomInt } from "node:crypto";
import { META_SIGNATURE_HEADER, signAsMeta } from "@/lib/base/signing/meta-signature";
import { noteReceived } from "./mark-read";
import { GraphRefusal, type Callback, type GraphState, type SentMessage, type StandInApp } from "./state";
import { openWindowsOf } from "./windows";

const MAX_URL_LENGTH = 200;
const OVERRIDABLE_FIELDS = new Set([
  "messages",
  "smb_message_echoes",
  "history",
  "smb_app_state_sync",
  "calls",
  "group_lifecycle_update",
  "group_participants_update",
  "group_settings_update",
  "group_status_update",
  "account_settings_update",
  "messaging_handovers",
]);

export interface Delivered {
  url: string;
  /** Undefined when nothing answered. */
  status: number | undefined;
}

/** The stand-in calls nothing beyond this machine, whatever URL it is given. */
async function fetchLoopback(
  url: URL,
  init?: RequestInit,
): Promise<{ status: number; text: string } | undefined> {
  if (url.hostname !== "127.0.0.1") return undefined;
  try {
    const response = await fetch(url, { ...init, redirect: "manual", signal: AbortSignal.timeout(20_000) });
    return { status: response.status, text: await response.text() };
  } catch {
    return undefined;
  }
}

/** Meta accepts a URL only once that has echoed a challenge. */
export async function verified(address: unknown, verifyToken: unknown): Promise<Callback> {
  const url = typeof address === "string" && address.length <= MAX_URL_LENGTH ? URL.parse(address) : null;
  if (!url || typeof verifyToken !== "string") throw new GraphRefusal(100, "(#100) Invalid parameter");
  const challenge = String(randomInt(2 ** 31));
  url.searchParams.set("hub.mode", "subscribe");
  url.searchParams.set("hub.challenge", challenge);
  url.searchParams.set("hub.verify_token", verifyToken);
  const answer = await fetchLoopback(url);
  if (answer?.status !== 200 || answer.text !== challenge)
    throw new GraphRefusal(2200, "(#2200) Callback verification failed");
  return { url: String(address), verifyToken };
}

function callbackFor({ accounts, numbers }: GraphState, app: StandInApp, body: string): Callback | undefined {
  const [entry] = JSON.parse(body).entry;
  const [{ field, value }] = entry.changes;
  const subscriptions = accounts.get(entry.id)?.subscriptions;
  if (!subscriptions?.has(app.id)) return undefined;
  if (!OVERRIDABLE_FIELDS.has(field)) return app.callback;
  const numberId = (value.metadata ?? value.phone_number_settings ?? value.recipient)?.phone_number_id;
  return numbers.get(numberId)?.overrides.get(app.id) ?? subscriptions.get(app.id) ?? app.callback;
}

/** Posts a body where Meta would send its first change. Undefined when Meta would send it nowhere. */
export async function deliver(
  state: GraphState,
  app: StandInApp,
  body: string,
): Promise<Delivered | undefined> {
  for (const { field, value } of JSON.parse(body).entry.flatMap(({ changes }: { changes: [] }) => changes)) {
    const number = state.numbers.get(value.metadata?.phone_number_id);
    if (number && (field === "messages" || field === "calls")) openWindowsOf(number, value);
    if (number && field === "messages") noteReceived(number, value);
  }
  const callback = callbackFor(state, app, body);
  if (!callback) return undefined;
  const answer = await fetchLoopback(new URL(callback.url), {
    method: "POST",
    headers: { "content-type": "application/json", [META_SIGNATURE_HEADER]: signAsMeta(app.secret, body) },
    body,
  });
  return { url: callback.url, status: answer?.status };
}

/** Tells the app what has become of a message that it sent. */
export async function deliverStatus(
  state: GraphState,
  app: StandInApp,
  { phoneNumberId, wamid, addressee }: SentMessage,
  outcome: { status: string; errors?: object[] },
): Promise<void> {
  const number = state.numbers.get(phoneNumberId);
  const status = {
    id: wamid,
    timestamp: String(Math.floor(Date.now() / 1000)),
    [addressee.kind === "user_id" ? "recipient_user_id" : "recipient_id"]: addressee.id,
    ...(addressee.kind === "group" && { recipient_type: "group" }),
    ...outcome,
  };
  const metadata = {
    display_phone_number: number?.displayNumber.replace(/\D/g, ""),
    phone_number_id: phoneNumberId,
  };
  const changes = [
    { field: "messages", value: { messaging_product: "whatsapp", metadata, statuses: [status] } },
  ];
  const entry = [{ id: number?.account.id, changes }];
  await deliver(state, app, JSON.stringify({ object: "whatsapp_business_account", entry }));
}

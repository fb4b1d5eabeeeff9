import type { StoredEvent } from "@/lib/log/store/stored-event";
import { quoteLongNumbers } from "@/lib/whatsapp/json/long-numbers";
import { API_VERSION } from "./schemas";

const NULL = Buffer.from("null");
const END = Buffer.from("}");

let last = { time: NaN, iso: "" };

/** The events of one commit share their time, and spelling it is a good part of an envelope's cost. */
function isoOf(date: Date): string {
  if (date.getTime() !== last.time) last = { time: date.getTime(), iso: date.toISOString() };
  return last.iso;
}

function quoted(storedText: string | null): string {
  return storedText === null ? "null" : `"${storedText}"`;
}

/** All but `raw` and the closing brace. */
function openEnvelope(event: StoredEvent, extra?: object): string {
  return (
    `{"id":"${event.id}","type":${JSON.stringify(event.type)},"api_version":"${API_VERSION}",` +
    `"created_at":"${isoOf(event.createdAt)}","seq":${event.seq},` +
    `"phone_number_id":${quoted(event.phoneNumberId)},"waba_id":${quoted(event.wabaId)},` +
    `"wamid":${quoted(event.wamid)},"wa_id":${quoted(event.waId)},"user_id":${quoted(event.userId)},` +
    `"group_id":${quoted(event.groupId)},"dedupe_key":${quoted(event.dedupeKey)},` +
    (event.isTest ? '"test":true,' : "") +
    (event.data === null ? '"erased":true,' : "") +
    (extra ? `${JSON.stringify(extra).slice(1, -1)},` : "") +
    `"data":${event.data}`
  );
}

/**
 * The envelope's bytes, in parts that share `raw` rather than copy it. Receivers are promised the
 * same bytes on every retry and replay, so the order and spelling here must not change.
 *
 * `raw` is left out when undefined. `extra` adds fields for the API's view of one event.
 */
export function envelopeParts(
  event: StoredEvent,
  raw: Uint8Array | null | undefined,
  extra?: object,
): Uint8Array[] {
  const text = openEnvelope(event, extra);
  return raw === undefined ? [Buffer.from(`${text}}`)] : [Buffer.from(`${text},"raw":`), raw ?? NULL, END];
}

/** The envelope without `raw`, as a filter sees it. */
export function envelopeValue(event: StoredEvent): unknown {
  return JSON.parse(quoteLongNumbers(`${openEnvelope(event)}}`));
}

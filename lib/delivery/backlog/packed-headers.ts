import { Phrasebook, type OwnWords } from "@/lib/base/phrasebook";
import { SECOND } from "@/lib/base/clock";

export type Headers = Record<string, string>;

/** Stored attempts name a phrase by its place, so none may ever be changed, moved or removed. New ones go at the end. */
export const HEADER_PHRASES = [
  '{"X-WhaBuzz-Signature":"t=',
  ",v1=",
  '"date":"',
  ',"connection":"keep-alive"',
  ',"keep-alive":"timeout=',
  ',"content-length":"0"',
  '"content-length":"',
  '"content-type":"application/json; charset=utf-8"',
  '"content-type":"application/json"',
  '"content-type":"text/plain; charset=utf-8"',
  '"content-type":"text/html; charset=utf-8"',
  ',"transfer-encoding":"chunked"',
  '"server":"nginx',
  '"server":"cloudflare"',
  '"x-powered-by":"Express"',
  '"cf-cache-status":"DYNAMIC"',
  '"cf-ray":"',
  '"strict-transport-security":"max-age=',
  '"cache-control":"',
  '"vary":"Accept-Encoding"',
  '{"webhook-id":"evt_',
  '","webhook-timestamp":"',
  '","webhook-signature":"v1,',
  '":"********"',
  '{"Cosend-Signature":"t=',
  '{"X-Hub-Signature-256":"sha256=',
  '"x-content-type-options":"nosniff"',
  '"access-control-allow-origin":"*"',
  '"alt-svc":"h3=\\":443\\"; ma=',
  "; includeSubDomains",
  '"content-type":"',
  '"x-request-id":"',
  '"x-frame-options":"',
  '"etag":"',
  '"server":"',
  '"connection":"close"',
  '"traceparent":"00-',
];

const BOOK = new Phrasebook(HEADER_PHRASES);

let last: { second: number; words: OwnWords } | undefined;

/** The second in which an attempt started is in its signature, and mostly in the answer's `date`. */
function spellingsOf(startedAt: Date): OwnWords {
  const second = Math.floor(startedAt.getTime() / SECOND);
  if (last?.second !== second) last = { second, words: [String(second), startedAt.toUTCString()] };
  return last.words;
}

export function packHeaders(headers: Headers, startedAt: Date): string {
  return BOOK.pack(JSON.stringify(headers), spellingsOf(startedAt));
}

export function unpackHeaders(packed: string, startedAt: Date): Headers {
  return JSON.parse(BOOK.unpack(packed, spellingsOf(startedAt))) as Headers;
}

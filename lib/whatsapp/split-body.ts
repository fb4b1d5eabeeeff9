import { isUtf8 } from "node:buffer";
import { contentKey, entryFingerprint, sha256 } from "./dedupe-keys";
import type { Change, EntryContext, Fact, SplitBody } from "./fact";
import { idMember, NOBODY, phoneNumberIdOf, wabaIdOf } from "./identifiers";
import { ITEM_LISTS } from "./item-lists";
import { parseJson } from "./json/parse";
import { JsonObject, listMember, member, type Json } from "./json/value";
import { writeJson } from "./json/write";
import { splitItems, type Allowance } from "./split-items";
import { oddValueFact, valueFact } from "./value-fact";

// Meta sends at most 1,000 updates in 3 MB. These bounds only keep a freak body from exhausting memory.
const MAX_CHANGES = 50_000;
const MAX_ITEMS = 50_000;
const MAX_COPIED_CHARACTERS = 32 * 1024 * 1024;

const HOUR_MS = 3_600_000;

/** One change of a POST with its facts. `change` is undefined for an entry that has none. */
export interface Part {
  entry: Json;
  change: Json | undefined;
  facts: Fact[];
}

/**
 * Cuts a POST from Meta into facts: one for each message, status or other piece of news, ready to become an event.
 * Throws only for nesting past the limit; anything else is kept.
 */
export function splitBody(body: Buffer, receivedAt: Date): SplitBody {
  const parts = splitIntoParts(body, receivedAt);
  if (!parts) {
    const data = `{"body_base64":"${body.toString("base64")}"}`;
    return { facts: [unparsedFact(`unparsed:${sha256(body)}`, data, null)], parsed: false };
  }
  const facts: Fact[] = [];
  for (const part of parts) for (const fact of part.facts) facts.push(fact);
  return { facts, parsed: true };
}

/** Undefined for a body that is not JSON in Meta's shape. */
export function splitIntoParts(body: Buffer, receivedAt: Date): Part[] | undefined {
  const entries = listMember(readJson(body), "entry");
  if (!isSplittable(entries)) return undefined;

  const arrivalHour = Math.floor(receivedAt.getTime() / HOUR_MS);
  const allowance: Allowance = { items: MAX_ITEMS, copies: MAX_COPIED_CHARACTERS };
  const parts: Part[] = [];
  for (const entry of entries) {
    const context: EntryContext = {
      id: idMember(entry, "id"),
      fingerprint: entryFingerprint(entry),
      hasTime: (member(entry, "time") ?? null) !== null,
      arrivalHour,
    };
    const changes = listMember(entry, "changes");
    if (changes.length === 0)
      parts.push({ entry, change: undefined, facts: [fragmentFact("entry", entry, context)] });
    for (const change of changes)
      parts.push({ entry, change, facts: splitChange(change, context, allowance) });
  }
  return parts;
}

function readJson(body: Buffer): Json | undefined {
  if (!isUtf8(body)) return undefined;
  try {
    return parseJson(body.toString());
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function isSplittable(entries: readonly Json[]): boolean {
  let count = 0;
  let hasField = false;
  for (const entry of entries) {
    const changes = listMember(entry, "changes");
    count += Math.max(1, changes.length);
    hasField ||= changes.some((change) => fieldOf(change) !== undefined);
  }
  return hasField && count <= MAX_CHANGES;
}

export function fieldOf(change: Json | undefined): string | undefined {
  const field = member(change, "field");
  return typeof field === "string" && field !== "" ? field : undefined;
}

function splitChange(json: Json, entry: EntryContext, allowance: Allowance): Fact[] {
  const field = fieldOf(json);
  if (field === undefined || !(json instanceof JsonObject)) return [fragmentFact("change", json, entry)];

  const value = member(json, "value");
  if (!(value instanceof JsonObject)) return [oddValueFact(changeOf(entry, field, json))];
  const change = changeOf(entry, field, value);
  const lists = ITEM_LISTS.get(field);
  return (lists && splitItems(change, lists, allowance)) ?? [valueFact(change)];
}

function changeOf(entry: EntryContext, field: string, value: JsonObject): Change {
  return {
    entry,
    field,
    value,
    phoneNumberId: phoneNumberIdOf(value),
    wabaId: wabaIdOf(field, value, entry.id),
  };
}

/** An entry or change that makes no sense, in a body whose other parts do. */
function fragmentFact(part: "entry" | "change", fragment: Json, entry: EntryContext): Fact {
  const text = writeJson(fragment);
  const data = `{"body_base64":"${Buffer.from(text).toString("base64")}","${part}":${text}}`;
  return unparsedFact(contentKey("unparsed", [part, fragment], entry), data, entry.id);
}

function unparsedFact(dedupeKey: string, data: string, wabaId: string | null): Fact {
  const type = "meta.unparsed";
  return { type, dedupeKey, data, phoneNumberId: null, wabaId, wamid: null, ...NOBODY, groupId: null };
}

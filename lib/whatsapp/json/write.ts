import { isList, type Json, JsonNumber, JsonObject } from "./value";

// Text is built with `+=`, since `join` would copy a large value again at every level of nesting.

/** JSON text on one line. `\u0000` and half a surrogate pair come out as escapes. */
export function writeJson(value: Json): string {
  if (!(value instanceof JsonObject)) return isList(value) ? writeList(value, writeJson) : writeScalar(value);
  return value.source ?? writeObject(value, value.members.keys(), writeJson);
}

export function writeMember(key: string, value: Json): string {
  return `${JSON.stringify(key)}:${writeJson(value)}`;
}

/**
 * The same text whatever the key order, white space and spelling of escapes were.
 * Stored dedupe keys are hashes of it, so a change here would let Meta's retries in as new events.
 */
export function writeCanonical(value: Json): string {
  if (value instanceof JsonObject)
    return writeObject(value, [...value.members.keys()].sort(), writeCanonical);
  return isList(value) ? writeList(value, writeCanonical) : writeScalar(value);
}

type Writer = (value: Json) => string;

function writeObject({ members }: JsonObject, keys: Iterable<string>, write: Writer): string {
  let text = "";
  for (const key of keys) text += `${text && ","}${JSON.stringify(key)}:${write(members.get(key) ?? null)}`;
  return `{${text}}`;
}

function writeList(items: readonly Json[], write: Writer): string {
  let text = "";
  for (const item of items) text += `${text && ","}${write(item)}`;
  return `[${text}]`;
}

function writeScalar(value: null | boolean | string | JsonNumber): string {
  return value instanceof JsonNumber ? value.digits : JSON.stringify(value);
}

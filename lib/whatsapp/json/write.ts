import { isList, type Json, JsonNumber, JsonObject } from "./value";

/** JSON text on one line. `\u0000` and half a surrogate pair come out as escapes. */
export function writeJson(value: Json): string {
  if (value instanceof JsonObject) {
    if (value.source !== undefined) return value.source;
    return `{${Array.from(value.members, ([key, item]) => writeMember(key, item)).join(",")}}`;
  }
  return isList(value) ? `[${value.map(writeJson).join(",")}]` : writeScalar(value);
}

export function writeMember(key: string, value: Json): string {
  return `${JSON.stringify(key)}:${writeJson(value)}`;
}

/**
 * The same text whatever the key order, white space and spelling of escapes were.
 * Stored dedupe keys are hashes of it, so a change here would let Meta's retries in as new events.
 */
export function writeCanonical(value: Json): string {
  if (value instanceof JsonObject) {
    const { members } = value;
    const keys = [...members.keys()].sort();
    return `{${keys.map((key) => `${JSON.stringify(key)}:${writeCanonical(members.get(key) ?? null)}`).join(",")}}`;
  }
  return isList(value) ? `[${value.map(writeCanonical).join(",")}]` : writeScalar(value);
}

function writeScalar(value: null | boolean | string | JsonNumber): string {
  return value instanceof JsonNumber ? value.digits : JSON.stringify(value);
}

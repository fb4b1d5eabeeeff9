import { closest } from "fastest-levenshtein";
import { EVENT_TYPES } from "./catalogue";

const KNOWN_PATTERNS = [
  ...EVENT_TYPES.map(({ name }) => name),
  ...new Set(EVENT_TYPES.map(({ family }) => `${family}.*`)),
];
const UNKNOWN_FIELD_TYPE = /^meta\.[\w.-]{1,64}$/;
const MAX_QUOTED_LENGTH = 70;

/** Receivers in the cosend format know `message.inbound` as `message.received`, so that name is taken for it. */
export function ownTypeName(typed: string): string {
  return typed === "message.received" ? "message.inbound" : typed;
}

export function matchesEventType(patterns: readonly string[], type: string): boolean {
  // Patterns are stored in lower case, but `meta.{field}` keeps Meta's spelling.
  const name = type.toLowerCase();
  return patterns.some(
    (pattern) =>
      pattern === "*" ||
      pattern === name ||
      (pattern.endsWith(".*") && name.startsWith(pattern.slice(0, -1))),
  );
}

/** Undefined for a good pattern, or else a sentence that says what to type. */
export function checkEventTypePattern(pattern: string): string | undefined {
  if (pattern === "*" || KNOWN_PATTERNS.includes(pattern) || UNKNOWN_FIELD_TYPE.test(pattern))
    return undefined;
  if (pattern === "") return 'An event type cannot be empty. Use "*" for every type.';
  const start = pattern.slice(0, MAX_QUOTED_LENGTH);
  const quoted = start === pattern ? pattern : `${start.toWellFormed()}…`;
  return `"${quoted}" is not an event type. Did you mean "${nearestPattern(start)}"?`;
}

function nearestPattern(pattern: string): string {
  // People who know Meta's dashboard type the names of its fields.
  const fromField = EVENT_TYPES.find(({ field }) => field === pattern);
  if (fromField) return fromField.field === "messages" ? "message.*" : fromField.name;
  return closest(pattern, KNOWN_PATTERNS);
}

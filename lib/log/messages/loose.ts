// Readers for JSON whose shape nobody has promised. None throws, and all are safe for the browser.

export type Loose = Record<string, unknown>;

const MAX_ID_LENGTH = 512;
const END_OF_YEAR_9999 = 253_402_300_799;

function isObject(value: unknown): value is Loose {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, ...path: string[]): unknown {
  let found = value;
  for (const key of path) found = isObject(found) && Object.hasOwn(found, key) ? found[key] : undefined;
  return found;
}

export function objectAt(value: unknown, ...path: string[]): Loose | null {
  const found = valueAt(value, ...path);
  return isObject(found) ? found : null;
}

export function objectsAt(value: unknown, ...path: string[]): Loose[] {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found.filter(isObject) : [];
}

export function textAt(value: unknown, ...path: string[]): string | null {
  const found = valueAt(value, ...path);
  return typeof found === "string" && found !== "" ? found : null;
}

/** Null for what an indexed text column could not hold. */
export function idAt(value: unknown, ...path: string[]): string | null {
  const found = valueAt(value, ...path);
  const id = Number.isSafeInteger(found) ? String(found) : found;
  if (typeof id !== "string" || id === "" || id.length > MAX_ID_LENGTH) return null;
  return id.includes("\0") || !id.isWellFormed() ? null : id;
}

/** Meta's Unix seconds, as milliseconds. */
export function timeAt(value: unknown, ...path: string[]): number | null {
  const seconds = Math.floor(Number(idAt(value, ...path)));
  return seconds > 0 && seconds <= END_OF_YEAR_9999 - 86_400 ? seconds * 1000 : null;
}

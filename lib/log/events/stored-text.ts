const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;

/**
 * A string as it stands between the quotes of a JSON string. An ordinary id is unchanged, while NUL and half
 * a surrogate pair, which PostgreSQL's `text` refuses, become escapes.
 */
export function toStoredText(value: string): string {
  return NEEDS_NO_ESCAPE.test(value) ? value : JSON.stringify(value).slice(1, -1);
}

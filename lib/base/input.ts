import { z } from "zod";

/** Schemas for what people type. They are safe for the browser. */

function required(kind: string): (issue: { input: unknown }) => string {
  return (issue) => (issue.input === undefined ? "This is required." : `This must be ${kind}.`);
}

/** Trimmed text that PostgreSQL can store. */
export function text(maxLength: number, minLength = 1): z.ZodString {
  return z
    .string({ error: required("a string") })
    .trim()
    .min(minLength, minLength === 1 ? "This must not be empty." : `Use at least ${minLength} characters.`)
    .max(maxLength, `Use at most ${maxLength} characters.`)
    .refine(
      (value) => !value.includes("\0") && value.isWellFormed(),
      "Remove the NUL or half surrogate character.",
    );
}

export function wholeNumber(min: number, max: number): z.ZodInt {
  const message = `Use a whole number from ${min} to ${max}.`;
  return z.int(message).min(min, message).max(max, message);
}

/** One of some lower-case words, in any letter case. */
export function oneOf<const Words extends readonly [string, ...string[]]>(
  words: Words,
): z.ZodType<Words[number], Words[number]> {
  return z.preprocess(
    (value: Words[number]) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(words, `Use one of: ${words.join(", ")}.`),
  );
}

/** As a mail program copies one. A name with a bare "@" could be a second address, so it is not dropped. */
const NAMED_ADDRESS = /^(?:"[^"]*"\s*|[^<>@"]*)<([^<>]*)>$/;

export const emailAddress = text(254)
  .toLowerCase()
  .overwrite((typed) =>
    typed
      .replace(NAMED_ADDRESS, "$1")
      .trim()
      .replace(/^mailto:/, ""),
  )
  .regex(/^[^\s@<>,;:"()[\]\\]+@[^\s@<>,;:"()[\]\\]+$/, "Use an email address, such as name@example.com.");

/** Ids are ULIDs behind a lower-case prefix, or UUIDs, however they were pasted. */
export function normalizeId(id: string): string {
  const trimmed = id.trim().toLowerCase();
  const prefixEnd = trimmed.indexOf("_") + 1;
  return prefixEnd === 0 ? trimmed : trimmed.slice(0, prefixEnd) + trimmed.slice(prefixEnd).toUpperCase();
}

export function isUuid(id: string): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(id);
}

export const uuid = text(100).toLowerCase().refine(isUuid, "Use a UUID.");

export function prefixedId(prefix: string): z.ZodString {
  return text(100)
    .overwrite(normalizeId)
    .regex(
      new RegExp(`^${prefix}_[0-9A-Z]{26}$`),
      `Use an id of the form ${prefix}_ and 26 letters and digits.`,
    );
}

// A "+" that was not escaped in a query string arrives as a space.
const TIME =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?(?:Z|UTC|GMT)| ?([+ -])(\d\d)(?::?(\d\d))?)?)?$/i;

function parseTime(input: string): Date | undefined {
  const match = TIME.exec(input.trim());
  if (!match) return undefined;
  const [
    ,
    year,
    month = "",
    day = "",
    hour = "0",
    minute = "00",
    second = "00",
    fraction = "",
    sign,
    offsetHours = "00",
    offsetMinutes = "00",
  ] = match;
  const date = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  if (!z.iso.date().safeParse(date).success) return undefined;
  const time = `${hour.padStart(2, "0")}:${minute}:${second}.${fraction.padEnd(3, "0").slice(0, 3)}`;
  const parsed = new Date(`${date}T${time}${sign === "-" ? "-" : "+"}${offsetHours}:${offsetMinutes}`);
  return Number.isNaN(parsed.getTime()) ? undefined : parsed;
}

export const time = text(64)
  .describe("An ISO 8601 time with any UTC offset, or a date. Without an offset it is UTC.")
  .transform((input, context) => {
    const parsed = parseTime(input);
    if (parsed) return parsed;
    context.addIssue({
      code: "custom",
      message: "Use a time such as 2026-12-01T09:30:00Z, or a date such as 2026-12-01.",
    });
    return z.NEVER;
  });

export function queryNumber(min: number, max: number): z.ZodType<number> {
  return z.preprocess(
    (value) => (typeof value === "string" && /^\s*-?\d+\s*$/.test(value) ? Number(value) : value),
    wholeNumber(min, max),
  );
}

const BOOLEAN_WORDS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

export const queryBoolean = z.preprocess(
  (value) => (typeof value === "string" ? (BOOLEAN_WORDS.get(value.trim().toLowerCase()) ?? value) : value),
  z.boolean("Use true or false."),
);

const MAX_FILTER_VALUES = 100;

/** A filter of one value or several: repeated, comma-separated, or a JSON array. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess(
    (value) =>
      [value]
        .flat()
        .flatMap((part: unknown) =>
          typeof part === "string" ? part.split(",").filter((word) => word.trim()) : part,
        ),
    z
      .array(item)
      .min(1, "Give at least one value.")
      .max(MAX_FILTER_VALUES, `Give at most ${MAX_FILTER_VALUES} values.`),
  );
}

/** The `expected` field of a PATCH, which `refuseIfChanged` holds it to. */
export const expectedValues = z
  .record(z.string(), z.unknown(), "Use an object of fields and the values that you read.")
  .optional()
  .describe(
    "Fields with the values that you last read. If one has changed since, nothing is saved, and the answer is a conflict with the new values in details.current.",
  );

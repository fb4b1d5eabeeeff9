import { isDeepStrictEqual } from "node:util";
import { RE2JS } from "re2js";
import { invalidField } from "@/lib/base/errors";

// A filter is a small part of MongoDB's query language. One walk checks it and turns it into a function.

export type Filter = (document: unknown) => boolean;

/** Judges the values that a path leads to. There are several if it passes through a list, and a missing one is undefined. */
type Condition = (values: unknown[]) => boolean;

const MAX_BYTES = 8 * 1024;
const MAX_LEVELS = 10;
/** Matching takes time in proportion to this and to the text, and Meta waits for it. */
const MAX_REGEX_STEPS = 2000;
const REGEX_OPTIONS: Record<string, number> = {
  i: RE2JS.CASE_INSENSITIVE,
  m: RE2JS.MULTILINE,
  s: RE2JS.DOTALL,
};
const OPERATORS = "$eq, $ne, $gt, $gte, $lt, $lte, $in, $nin, $exists, $regex or $not";

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function valuesAt(value: unknown, path: string[], step = 0): unknown[] {
  const key = path[step];
  if (key === undefined) return [value];
  if (Array.isArray(value)) {
    return /^\d+$/.test(key)
      ? valuesAt(value[Number(key)], path, step + 1)
      : value.filter(isObject).flatMap((item) => valuesAt(item, path, step));
  }
  return valuesAt(isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined, path, step + 1);
}

/** A list passes if it does as a whole, or if one of its items does. */
function any(passes: (value: unknown) => boolean): Condition {
  return (values) => values.some((value) => passes(value) || (Array.isArray(value) && value.some(passes)));
}

function isOneOf(wanted: unknown[]): Condition {
  const plain = new Set(wanted);
  const nested = wanted.filter((each) => typeof each === "object" && each !== null);
  return any((value) => plain.has(value ?? null) || nested.some((each) => isDeepStrictEqual(value, each)));
}

function not<Subject>(test: (subject: Subject) => boolean): typeof test {
  return (subject) => !test(subject);
}

function all<Subject>(tests: ((subject: Subject) => boolean)[]): (subject: Subject) => boolean {
  return (subject) => tests.every((test) => test(subject));
}

function compared(
  operand: unknown,
  at: string,
  holds: (value: number, operand: number) => boolean,
): Condition {
  if (typeof operand !== "number" && typeof operand !== "string")
    throw invalidField(at, "Use a number or a string.");
  return any((value) => typeof value === typeof operand && holds(value as number, operand as number));
}

function listIn(operand: unknown, at: string): unknown[] {
  if (Array.isArray(operand)) return operand;
  throw invalidField(at, "Use a list.");
}

class Compiler {
  private regexSteps = 0;

  query(query: unknown, at: string): Filter {
    if (!isObject(query)) throw invalidField(at, 'Use an object, such as {"type": "message.inbound"}.');
    return all(Object.entries(query).map(([key, value]) => this.clause(key, value, `${at}.${key}`)));
  }

  private clause(key: string, value: unknown, at: string): Filter {
    if (key === "$not") return not(this.query(value, at));
    if (key === "$and" || key === "$or") {
      const parts = listIn(value, at).map((part, index) => this.query(part, `${at}.${index}`));
      if (parts.length === 0) throw invalidField(at, "Give at least one condition.");
      return key === "$and" ? all(parts) : (document) => parts.some((part) => part(document));
    }
    if (key.startsWith("$")) throw invalidField(at, "Use a field's path here, or $and, $or or $not.");
    const path = key.split(".");
    if (path.includes("")) throw invalidField(at, 'Use a dotted path, such as "data.message.type".');
    const hasOperators = isObject(value) && Object.keys(value).some((name) => name.startsWith("$"));
    const condition = hasOperators ? this.operators(value, at) : isOneOf([value]);
    return (document) => condition(valuesAt(document, path));
  }

  private operators(operators: unknown, at: string): Condition {
    if (!isObject(operators) || Object.keys(operators).length === 0)
      throw invalidField(at, 'Use an object of operators, such as {"$eq": "text"}.');
    const { $options, ...rest } = operators;
    if ($options !== undefined && !("$regex" in rest))
      throw invalidField(`${at}.$options`, "This goes with $regex.");
    return all(
      Object.entries(rest).map(([name, operand]) =>
        name === "$regex" ? this.regex(operand, $options, at) : this.operator(name, operand, `${at}.${name}`),
      ),
    );
  }

  private operator(name: string, operand: unknown, at: string): Condition {
    switch (name) {
      case "$eq":
        return isOneOf([operand]);
      case "$ne":
        return not(isOneOf([operand]));
      case "$in":
        return isOneOf(listIn(operand, at));
      case "$nin":
        return not(isOneOf(listIn(operand, at)));
      case "$gt":
        return compared(operand, at, (value, bound) => value > bound);
      case "$gte":
        return compared(operand, at, (value, bound) => value >= bound);
      case "$lt":
        return compared(operand, at, (value, bound) => value < bound);
      case "$lte":
        return compared(operand, at, (value, bound) => value <= bound);
      case "$exists":
        if (typeof operand !== "boolean") throw invalidField(at, "Use true or false.");
        return (values) => values.some((value) => value !== undefined) === operand;
      case "$not":
        return not(this.operators(operand, at));
      default:
        throw invalidField(at, `Use ${OPERATORS}.`);
    }
  }

  private regex(pattern: unknown, options: unknown = "", at: string): Condition {
    if (typeof pattern !== "string") throw invalidField(`${at}.$regex`, "Use a string.");
    if (typeof options !== "string" || !/^[ims]*$/.test(options))
      throw invalidField(`${at}.$options`, "Use any of the letters i, m and s.");
    const flags = [...options].reduce((sum, letter) => sum | (REGEX_OPTIONS[letter] ?? 0), 0);
    let regex: RE2JS;
    try {
      regex = RE2JS.compile(pattern, flags);
    } catch (error) {
      throw invalidField(
        `${at}.$regex`,
        `${(error as Error).message}. Use RE2's syntax, which has no look-around or back-references.`,
      );
    }
    this.regexSteps += regex.programSize();
    if (this.regexSteps > MAX_REGEX_STEPS)
      throw invalidField(
        `${at}.$regex`,
        "The filter's regular expressions are too large. Use smaller counts of repeats, or $in for a list.",
      );
    return any((value) => typeof value === "string" && regex.test(value));
  }
}

/** An object is a level, and so is a list directly inside a list. */
function checkValues(value: unknown, at: string, level: number): void {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw invalidField(at, "This number is too long for JavaScript. Write its digits as a string.");
  if (typeof value !== "object" || value === null) return;
  if (level > MAX_LEVELS) throw invalidField(at, `Nest at most ${MAX_LEVELS} levels.`);
  for (const [key, inner] of Object.entries(value))
    checkValues(inner, `${at}.${key}`, Array.isArray(inner) && !Array.isArray(value) ? level : level + 1);
}

/** Throws a refusal that names the place, under `filter`. */
export function compileFilter(filter: unknown): Filter {
  checkValues(filter, "filter", 1);
  if (Buffer.byteLength(JSON.stringify(filter)) > MAX_BYTES)
    throw invalidField("filter", "Use at most 8 KiB.");
  return new Compiler().query(filter, "filter");
}

const MAX_KEPT = 5000;
const compiled = new Map<string, Filter>();

/** For a filter as it is stored, which has been checked. */
export function storedFilter(text: string): Filter {
  const known = compiled.get(text);
  if (known) return known;
  if (compiled.size >= MAX_KEPT) compiled.clear();
  const filter = compileFilter(JSON.parse(text));
  compiled.set(text, filter);
  return filter;
}

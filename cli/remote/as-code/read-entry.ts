import { closest, distance } from "fastest-levenshtein";
import type { Environment } from "@/lib/base/config/settings";
import { PosternError, type FieldProblem } from "@/lib/base/errors";
import { MASK } from "@/lib/delivery/formats/custom-headers";
import { compileFilter } from "@/lib/delivery/matching/filter";
import type { RunCode } from "@/lib/delivery/transforms/run-code";
import { problemIf, type Fields, type Shape } from "./kinds";
import { locate, type Mistake, type Path, type Written } from "./yaml-tree";

/** One endpoint, client or the like, as the file wants it. */
export interface Entry {
  /** As the API takes them. A secret that is to stay as it is stored is `MASK`. */
  fields: Fields;
  written: Written;
  /** The variable that each dotted path takes from. Such values are never printed. */
  variables: Map<string, string>;
}

export interface Reading {
  environment: Environment;
  runCode: RunCode;
  /** Each transform's error, since a thousand clients may share one. */
  compiled: Map<string, string | undefined>;
  mistakes: Mistake[];
}

/** In these, `${` is JavaScript, a regular expression or a reply's words. */
export const VERBATIM_FIELDS = ["transform", "filter", "actions"];
const VARIABLE = /\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?/g;
const VARIABLE_OR_STORED = /^\$\{([A-Za-z_]\w*):-stored\}$/;
/** The ids that an event has as strings, which a filter with a number would never match. */
const ID_IN_FILTER = /^filter\.(.*\.)?((waba|phone_number|wa|user|group|recipient)_id|from)(\.\$|$)/;

export function mistakeAt(written: Written, path: Path, message: string): Mistake {
  const field = path.filter((key) => typeof key === "string").join(".");
  return { line: locate(written, path).line, message: field ? `${field}: ${message}` : message };
}

export function unknownKey(written: Written, key: string, known: string[]): Mistake {
  const nearest = closest(key.toLowerCase(), known);
  const hint = distance(key.toLowerCase(), nearest) <= 4 ? ` Did you mean ${nearest}?` : "";
  return mistakeAt(written, [key], `There is no such field.${hint}`);
}

function codeAndFilterProblems(
  { filter, transform }: Fields,
  { runCode, compiled }: Reading,
): FieldProblem[] {
  const problems: FieldProblem[] = [];
  if (typeof transform === "string") {
    if (!compiled.has(transform)) compiled.set(transform, runCode(transform, undefined).error);
    problems.push(...problemIf(compiled.get(transform), "transform", String(compiled.get(transform))));
  }
  try {
    if (filter) compileFilter(filter);
  } catch (error) {
    if (!(error instanceof PosternError)) throw error;
    problems.push(...(error.details.fields as FieldProblem[]));
  }
  return problems;
}

class EntryReader {
  private readonly variables = new Map<string, string>();
  /** The fields that lack a variable's value, of which nothing more can be said. */
  private readonly unread = new Set<PropertyKey | undefined>();
  /** The dotted paths at which the API wants text, and YAML saw a number or a boolean. */
  private readonly textPaths = new Set<string>();

  constructor(
    private readonly shape: Shape,
    private readonly written: Written,
    private readonly reading: Reading,
  ) {}

  read(nestedKeys: string[]): Entry {
    const { shape, written, variables } = this;
    const known = Object.keys(shape.schema.shape);
    const given = written.value as Map<string, Written>;
    for (const key of given.keys()) {
      if (known.includes(key) || nestedKeys.includes(key) || key.startsWith("x-")) continue;
      this.reading.mistakes.push(unknownKey(written, key, [...known, ...nestedKeys]));
    }
    // Each field is judged alone, so that one mistake hides no other.
    const fields: Fields = {};
    for (const name of known) {
      const value = this.readField(name, given.get(name));
      if (value !== undefined) fields[name] = value;
    }
    const isWhole = (name: string): boolean => name in fields || !given.has(name);
    const problems = [
      ...codeAndFilterProblems(fields, this.reading),
      ...(known.every(isWhole) ? (shape.problems?.(fields) ?? []) : []),
    ];
    const { url } = fields;
    if (typeof url === "string" && url !== MASK && !/^https?:$/.test(URL.parse(url)?.protocol ?? ""))
      problems.push({ path: "url", message: "Use a whole https URL, such as https://example.com/webhooks." });
    for (const { path, message } of problems) {
      const mistake = mistakeAt(written, path.split("."), message);
      const isInBlock = path === "transform" && given.get(path)?.isBlock;
      if (isInBlock) mistake.line += Number(/ at line (\d+)/.exec(message)?.[1] ?? 0);
      this.reading.mistakes.push(mistake);
    }
    return { fields, written, variables };
  }

  private readField(name: string, written: Written | undefined): unknown {
    const schema = this.shape.schema.shape[name];
    const read = (): unknown => written && this.valueOf(written, [name]);
    let result = schema.safeParse(read());
    if (!result.success) {
      for (const { code, expected, path } of result.error.issues)
        if (code === "invalid_type" && expected === "string") this.textPaths.add([name, ...path].join("."));
      result = schema.safeParse(read());
      // The other way round: a number or a boolean that is in quotes, or came from a variable.
      const word = typeof written?.value === "string" ? String(read()).trim().toLowerCase() : "";
      const unquoted = /^(0|[1-9]\d*|true|false)$/.test(word) && schema.safeParse(JSON.parse(word));
      if (!result.success && unquoted?.success) result = unquoted;
    }
    if (this.unread.has(name)) return undefined;
    for (const { path, message, keys } of result.error?.issues ?? []) {
      if (keys) this.refuse([name, ...path, keys[0]], "There is no such field.");
      else this.refuse([name, ...path], written ? message : "This is required.");
    }
    return result.data;
  }

  private valueOf({ value, source }: Written, path: Path): unknown {
    if (Array.isArray(value)) return value.map((item, index) => this.valueOf(item, [...path, index]));
    if (value instanceof Map)
      return Object.fromEntries([...value].map(([key, item]) => [key, this.valueOf(item, [...path, key])]));
    if (value === null) return null;
    if (typeof value === "string")
      return VERBATIM_FIELDS.includes(String(path[0])) ? value : this.fill(value, path);
    const dotted = path.join(".");
    const isNoNumber =
      typeof value === "number" &&
      (!(Math.abs(value) <= Number.MAX_SAFE_INTEGER) || ID_IN_FILTER.test(dotted));
    return isNoNumber || this.textPaths.has(dotted) ? source : value;
  }

  /** An empty variable counts as missing, since that is what CI makes of a secret that it does not have. */
  private fill(text: string, path: Path): string {
    const { environment } = this.reading;
    const valueOf = (name: string): string | undefined => {
      this.variables.set(path.join("."), name);
      return Object.hasOwn(environment, name) && environment[name]?.trim() ? environment[name] : undefined;
    };
    const optional = VARIABLE_OR_STORED.exec(text)?.[1];
    if (optional && this.shape.secrets?.includes(String(path[0]))) return valueOf(optional) ?? MASK;
    return text.replace(VARIABLE, (match, name: string | undefined) => {
      if (match === "$${") return "${";
      const value = name && valueOf(name);
      if (value) return value;
      this.unread.add(path[0]);
      this.refuse(
        path,
        name
          ? `Set the environment variable ${name}, which is missing or empty.`
          : "Write a variable as ${NAME}, a whole secret also as ${NAME:-stored}, and a plain ${ as $${.",
      );
      return "";
    });
  }

  private refuse(path: Path, message: string): void {
    this.reading.mistakes.push(mistakeAt(this.written, path, message));
  }
}

/** `written` must be a map. Its `nestedKeys` are read by the caller. */
export function readEntry(
  shape: Shape,
  written: Written,
  reading: Reading,
  nestedKeys: string[] = [],
): Entry {
  return new EntryReader(shape, written, reading).read(nestedKeys);
}

import { closest, distance } from "fastest-levenshtein";
import { z } from "zod";
import { invalidFields, PosternError, type FieldProblem } from "@/lib/base/errors";
import { parseJson } from "@/lib/whatsapp/json/parse";
import type { Operation } from "./operation";

export const MAX_API_BODY_BYTES = 256 * 1024;
const MAX_PROBLEMS = 100;
const MAX_NAME_LENGTH = 64;

/** An empty body counts as `{}`, so that a POST with nothing to say needs none. */
export function parseJsonBody(bytes: Buffer): unknown {
  const text = new TextDecoder().decode(bytes);
  if (text.trim() === "") return {};
  try {
    // Unlike JSON.parse, it refuses nesting that would overflow the stack of whatever reads the value next.
    parseJson(text);
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof PosternError) throw error;
    const position = /position (\d+)/.exec(String(error))?.[1];
    throw new PosternError(
      "invalid_json",
      `The body is not valid JSON${position ? `: look at character ${position}` : ""}.`,
    );
  }
}

/** A parameter left empty counts as left out; a repeated one becomes a list. */
export function queryOf(url: URL): Record<string, string | string[]> {
  const values = new Map<string, string[]>();
  for (const [name, value] of url.searchParams) {
    // `workspace` belongs to the login, for links and images, which can set no header.
    if (value.trim() === "" || name === "workspace") continue;
    if (!values.get(name)?.push(value)) values.set(name, [value]);
  }
  return Object.fromEntries([...values].map(([name, list]) => [name, list.length > 1 ? list : list.join()]));
}

function fieldsOf(schema: z.ZodType | undefined): string[] {
  return schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
}

function unknownField(key: string, schema: z.ZodType | undefined): FieldProblem {
  const path = key.slice(0, MAX_NAME_LENGTH);
  const known = fieldsOf(schema);
  const nearest = known.length > 0 ? closest(path.toLowerCase(), known) : undefined;
  const hint = nearest && distance(path.toLowerCase(), nearest) <= 4 ? ` Did you mean ${nearest}?` : "";
  return { path, message: `There is no such field.${hint}` };
}

function problemsOf(error: z.ZodError, schema: z.ZodType): FieldProblem[] {
  return error.issues
    .flatMap((issue) =>
      issue.code === "unrecognized_keys" && issue.path.length === 0
        ? issue.keys.slice(0, MAX_PROBLEMS).map((key) => unknownField(key, schema))
        : { path: issue.path.join("."), message: issue.message },
    )
    .slice(0, MAX_PROBLEMS);
}

export async function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  moreProblems?: (input: unknown) => Promise<FieldProblem[]> | undefined,
): Promise<z.output<Schema>> {
  const result = await schema.safeParseAsync(input);
  if (result.success) return result.data;
  throw invalidFields([...((await moreProblems?.(input)) ?? []), ...problemsOf(result.error, schema)]);
}

const NO_FIELDS = z.strictObject({}, "This call takes no body.");

/**
 * For a call that changes something. What it would ignore may have been meant to hold it back, as `?dry_run` is, so
 * even an empty parameter is refused, and even by an operation that takes no query or no body.
 */
export async function refuseUnknownInput(operation: Operation, url: URL, body: unknown): Promise<void> {
  const known = ["workspace", ...fieldsOf(operation.query)];
  const unknown = [...new Set(url.searchParams.keys())].filter((name) => !known.includes(name));
  if (unknown.length > 0) {
    throw invalidFields(
      unknown
        .slice(0, MAX_PROBLEMS)
        .map((name) =>
          fieldsOf(operation.body).includes(name)
            ? { path: name, message: "Send this in the JSON body, not in the URL." }
            : unknownField(name, operation.query),
        ),
    );
  }
  if (!operation.body) await parseInput(NO_FIELDS, body ?? {});
}

import { jsonLanguage } from "@codemirror/lang-json";
import { ApiError } from "@/components/api/api-error";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { CodeProblem } from "./code-editor";

/** What the editor changes, as the API has it. */
export type Code = Pick<Endpoint, "filter" | "transform">;

/** The same, as it is typed. */
export type Texts = Record<keyof Code, string>;

export function textsOf({ filter, transform }: Code): Texts {
  return { filter: filter ? JSON.stringify(filter, null, 2) : "", transform: transform ?? "" };
}

/** `JSON.parse` gives no place for some faults, and each browser words it differently. */
function lineOfFault(json: string): number {
  const node = jsonLanguage.parser.parse(json).cursor();
  while (!node.type.isError && node.next());
  return json.slice(0, node.type.isError ? node.from : undefined).split("\n").length;
}

export function readCode({ filter, transform }: Texts): { code?: Code; problem?: CodeProblem } {
  try {
    return {
      code: {
        filter: filter.trim() ? JSON.parse(filter) : null,
        transform: transform.trim() ? transform : null,
      },
    };
  } catch {
    const line = lineOfFault(filter);
    const message = `Not valid JSON at line ${line}. Names and text take double quotes, and commas go only between items.`;
    return { problem: { line, message } };
  }
}

export function failureOfTransform(message: string): CodeProblem {
  return { message, line: Number(/^\w+ at line (\d+)/.exec(message)?.[1]) || undefined };
}

/** What the API refused in one of the two, with the place inside a filter. */
export function refusalOf(name: keyof Code, error: Error | null): CodeProblem | undefined {
  const fields = error instanceof ApiError && error.status === 422 ? error.fields : [];
  const found = fields.find(({ path }) => path.startsWith(name));
  if (!found) return undefined;
  if (name === "transform") return failureOfTransform(found.message);
  const place = found.path.slice("filter.".length);
  return { message: place ? `At ${place}: ${found.message}` : found.message };
}

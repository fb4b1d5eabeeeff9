import { z } from "zod";
import type { FieldProblem } from "@/lib/base/errors";

export const MASK = "********";
const MAX_HEADERS = 20;
const MAX_VALUE_LENGTH = 4096;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
const RESERVED_NAME =
  /^(x-whabuzz-.*|x-hub-signature.*|webhook-(id|timestamp|signature)|cosend-signature|postern-workspace|host|user-agent|content-(length|type|encoding)|transfer-encoding|connection|keep-alive|upgrade|expect|te|trailer|proxy-.*)$/i;

export function isOwnHeader(name: string): boolean {
  return RESERVED_NAME.test(name);
}

function problemWith(name: string, value: string, earlierNames: Set<string>): string | undefined {
  if (!HEADER_NAME.test(name)) return "Use a header name of letters, digits and hyphens, at most 100 long.";
  if (earlierNames.has(name.toLowerCase())) return "This header is given twice.";
  if (value.length > MAX_VALUE_LENGTH) return `Use a value of at most ${MAX_VALUE_LENGTH} characters.`;
  return /^[\t\x20-\x7e]*$/.test(value) ? undefined : "Use printable ASCII on one line.";
}

/** Each `path` is a header's name, or empty. */
export function headerProblems(headers: Record<string, string>): FieldProblem[] {
  const entries = Object.entries(headers);
  if (entries.length > MAX_HEADERS) return [{ path: "", message: `Use at most ${MAX_HEADERS} headers.` }];
  const names = new Set<string>();
  return entries.flatMap(([name, value]) => {
    const message = problemWith(name, value, names);
    names.add(name.toLowerCase());
    return message ? { path: name.slice(0, 100), message } : [];
  });
}

export const customHeadersSchema = z
  .record(
    z.string().trim(),
    z.string("This must be a string.").trim(),
    "Use an object of header names and values.",
  )
  .superRefine((headers, context) => {
    const own = Object.keys(headers)
      .filter(isOwnHeader)
      .map((path) => ({ path, message: "Postern sets this header itself." }));
    for (const { path, message } of [...own, ...headerProblems(headers)])
      context.addIssue({ code: "custom", path: path ? [path] : [], message });
  })
  .describe(
    `Sent with every request and stored encrypted. In an update, the value ${MASK} keeps what is stored.`,
  );

export function maskHeaders(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.keys(headers).map((name) => [name, MASK]));
}

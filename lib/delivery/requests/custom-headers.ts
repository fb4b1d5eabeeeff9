import { z } from "zod";

export const MASK = "********";
const MAX_HEADERS = 20;
const MAX_VALUE_LENGTH = 4096;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
const RESERVED_NAME =
  /^(x-whabuzz-.*|x-hub-signature.*|webhook-(id|timestamp|signature)|cosend-signature|host|user-agent|content-(length|type|encoding)|transfer-encoding|connection|keep-alive|upgrade|expect|te|trailer|proxy-.*)$/i;

function problemWith(name: string, value: string, earlierNames: Set<string>): string | undefined {
  if (!HEADER_NAME.test(name)) return "Use a header name of letters, digits and hyphens, at most 100 long.";
  if (RESERVED_NAME.test(name)) return "Postern sets this header itself.";
  if (earlierNames.has(name.toLowerCase())) return "This header is given twice.";
  if (value.length > MAX_VALUE_LENGTH) return `Use a value of at most ${MAX_VALUE_LENGTH} characters.`;
  return /^[\t\x20-\x7e]*$/.test(value) ? undefined : "Use printable ASCII on one line.";
}

export const customHeadersSchema = z
  .record(
    z.string().trim(),
    z.string("This must be a string.").trim(),
    "Use an object of header names and values.",
  )
  .superRefine((headers, context) => {
    const entries = Object.entries(headers);
    if (entries.length > MAX_HEADERS) return context.addIssue(`Use at most ${MAX_HEADERS} headers.`);
    const names = new Set<string>();
    for (const [name, value] of entries) {
      const message = problemWith(name, value, names);
      if (message) context.addIssue({ code: "custom", path: [name.slice(0, 100)], message });
      names.add(name.toLowerCase());
    }
  })
  .describe(
    `Sent with every request and stored encrypted. In an update, the value ${MASK} keeps what is stored.`,
  );

export function maskHeaders(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.keys(headers).map((name) => [name, MASK]));
}

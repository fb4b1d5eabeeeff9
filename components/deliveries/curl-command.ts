import type { Attempt } from "@/lib/delivery/history/schemas";

function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/**
 * A POSIX shell command that repeats an attempt byte for byte. The body goes through the shell's own printf,
 * since an argument holds only 128 KiB and a here-document would add a line end.
 */
export function curlCommand(
  { url, request_headers }: Pick<Attempt, "url" | "request_headers">,
  body: string,
): string {
  // To curl, "Name:" removes a header and "Name;" sends it empty.
  const headers = Object.entries(request_headers).map(([name, value]) =>
    value ? `${name}: ${value}` : `${name};`,
  );
  return [
    `printf '%s' ${quote(body)} | curl --include --globoff ${quote(url)}`,
    ...headers.map((header) => `--header ${quote(header)}`),
    "--data-binary @-",
  ].join(" \\\n  ");
}

import type { Attempt } from "@/lib/delivery/history/schemas";

function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A transform's text can hold NUL, which no argument can, and CR, which a terminal would turn into a line end. */
function printCommand(body: string): string {
  const controls = /[\0-\t\v-\x1f\x7f]/g;
  if (body.search(controls) < 0) return `printf '%s' ${quote(body)}`;
  const escaped = body
    .replaceAll("\\", "\\\\")
    .replace(controls, (control) => `\\0${control.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `printf '%b' ${quote(escaped)}`;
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
    `${printCommand(body)} | curl --include --globoff ${quote(url)}`,
    ...headers.map((header) => `--header ${quote(header)}`),
    "--data-binary @-",
  ].join(" \\\n  ");
}

import { Readable } from "node:stream";
import type { Span } from "./file-store";

interface RangeAnswer {
  status: 200 | 206 | 416;
  headers: Record<string, string>;
}

export interface FilePart extends RangeAnswer {
  body: Readable;
}

/** What a `Range` header asks of a file. As HTTP allows, several ranges get the whole. `span` comes with 206. */
export function readRange(size: number, range: string | null): RangeAnswer & { span?: Span } {
  const [, from = "", to = ""] = /^bytes=\s*(\d*)-(\d*)$/i.exec(range ?? "") ?? [];
  const first = from === "" ? Math.max(0, size - Number(to)) : Number(from);
  const last = from === "" || to === "" ? size - 1 : Math.min(Number(to), size - 1);
  const headers = (length: number): Record<string, string> => ({
    "Accept-Ranges": "bytes",
    "Content-Length": String(length),
  });

  if ((from === "" && to === "") || (from !== "" && to !== "" && Number(to) < first))
    return { status: 200, headers: headers(size) };
  if (first >= size) return { status: 416, headers: { ...headers(0), "Content-Range": `bytes */${size}` } };
  return {
    status: 206,
    headers: { ...headers(last + 1 - first), "Content-Range": `bytes ${first}-${last}/${size}` },
    span: { first, last },
  };
}

async function* cut(file: Readable, { first, last }: Span): AsyncGenerator<Buffer> {
  let at = 0;
  for await (const chunk of file as AsyncIterable<Buffer>) {
    if (at + chunk.length > first) yield chunk.subarray(Math.max(0, first - at), last + 1 - at);
    if ((at += chunk.length) > last) return;
  }
}

/** Answers a `Range` header from a stream of the whole file. One of unknown size is given whole. */
export function partOfFile(file: Readable, size: number | undefined, range: string | null): FilePart {
  if (size === undefined) return { status: 200, headers: {}, body: file };
  const { span, ...answer } = readRange(size, range);
  if (span) return { ...answer, body: Readable.from(cut(file, span), { objectMode: false }) };
  if (answer.status === 200) return { ...answer, body: file };
  file.on("error", () => undefined).destroy();
  return { ...answer, body: Readable.from([]) };
}

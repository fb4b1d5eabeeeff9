import { Readable } from "node:stream";

export interface FilePart {
  status: 200 | 206 | 416;
  headers: Record<string, string>;
  body: Readable;
}

async function* cut(file: Readable, first: number, last: number): AsyncGenerator<Buffer> {
  let at = 0;
  for await (const chunk of file as AsyncIterable<Buffer>) {
    if (at + chunk.length > first) yield chunk.subarray(Math.max(0, first - at), last + 1 - at);
    if ((at += chunk.length) > last) return;
  }
}

/** What a `Range` header asks of a file. As HTTP allows, several ranges, or a file of unknown size, get the whole. */
export function partOfFile(file: Readable, size: number | undefined, range: string | null): FilePart {
  if (size === undefined) return { status: 200, headers: {}, body: file };
  const [, from = "", to = ""] = /^bytes=\s*(\d*)-(\d*)$/i.exec(range ?? "") ?? [];
  const first = from === "" ? Math.max(0, size - Number(to)) : Number(from);
  const last = from === "" || to === "" ? size - 1 : Math.min(Number(to), size - 1);
  const headers = (length: number): Record<string, string> => ({
    "Accept-Ranges": "bytes",
    "Content-Length": String(length),
  });

  if ((from === "" && to === "") || (from !== "" && to !== "" && Number(to) < first))
    return { status: 200, headers: headers(size), body: file };
  if (first >= size) {
    file.on("error", () => undefined).destroy();
    return {
      status: 416,
      headers: { ...headers(0), "Content-Range": `bytes */${size}` },
      body: Readable.from([]),
    };
  }
  return {
    status: 206,
    headers: { ...headers(last + 1 - first), "Content-Range": `bytes ${first}-${last}/${size}` },
    body: Readable.from(cut(file, first, last), { objectMode: false }),
  };
}

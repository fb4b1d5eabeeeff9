import { PosternError } from "@/lib/base/errors";

export interface IncomingBody {
  contentLength: string | null | undefined;
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export function bodyOf(request: Request): IncomingBody {
  return {
    contentLength: request.headers.get("content-length"),
    // Cancelling the stream would close the connection before the refusal is sent.
    chunks: request.body?.values({ preventCancel: true }) ?? [],
  };
}

/** Stops at the limit, whether or not a length was announced. `onChunk` may refuse more by throwing. */
export async function readBody(
  { contentLength, chunks }: IncomingBody,
  maxBytes: number,
  onChunk?: (bytes: number) => void,
): Promise<Buffer> {
  const tooLarge = (): PosternError =>
    new PosternError("payload_too_large", `Send a body of at most ${maxBytes} bytes.`, {
      max_bytes: maxBytes,
    });
  if (Number(contentLength) > maxBytes) throw tooLarge();
  const parts: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    if (length > maxBytes) throw tooLarge();
    onChunk?.(chunk.length);
    parts.push(chunk);
  }
  return Buffer.concat(parts, length);
}

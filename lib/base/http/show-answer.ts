import { brotliDecompressSync, constants, unzipSync } from "node:zlib";
import { EXCERPT_BYTES, type Answer, type ShownAnswer } from "./answer";
import { diagnose, isSuccess } from "./attempt-errors";

/** Gzip grows 2 KiB to this at most. Brotli can grow it far more. */
const maxOutputLength = 2 * 1024 * 1024;

/** The excerpt is only the start of a stream, so each gives what it can without the end. */
const unzip = (bytes: Uint8Array): Buffer =>
  unzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength });
const DECOMPRESSORS = new Map([
  ["gzip", unzip],
  ["deflate", unzip],
  [
    "br",
    (bytes) =>
      brotliDecompressSync(bytes, { finishFlush: constants.BROTLI_OPERATION_FLUSH, maxOutputLength }),
  ],
]);

/** As the answer's headers declare it. If they are wrong, an operator is still better served by the bytes as UTF-8. */
function textOf(excerpt: Uint8Array, headers: Record<string, string>): string {
  const decompress = DECOMPRESSORS.get(headers["content-encoding"]?.toLowerCase() ?? "");
  const charset = /;\s*charset="?([^\s";]+)/i.exec(headers["content-type"] ?? "")?.[1];
  try {
    return new TextDecoder(charset).decode(decompress?.(excerpt).subarray(0, EXCERPT_BYTES) ?? excerpt);
  } catch {
    return new TextDecoder().decode(excerpt);
  }
}

export function showAnswer({ httpStatus, error, headers, excerpt, durationMs }: Answer): ShownAnswer {
  return {
    succeeded: isSuccess(httpStatus),
    duration_ms: durationMs,
    http_status: httpStatus,
    error,
    ...diagnose(httpStatus, error),
    response_headers: headers,
    body_excerpt: excerpt && textOf(excerpt, headers ?? {}),
  };
}

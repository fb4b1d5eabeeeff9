import { maxHeaderSize, STATUS_CODES, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { errorAnswer, forRequest, type HttpAnswer } from "@/lib/api/responses";
import { SECOND } from "@/lib/base/clock";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";

/** Node's own answers, which it no longer gives once there is a listener. Anything else is a 400. */
const STATUS_OF_CODE: Record<string, number> = {
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  ERR_HTTP_REQUEST_TIMEOUT: 408,
};

/** Closing with bytes unread resets the connection, and the client may then lose the answer. */
const LINGER_MS = 5 * SECOND;

function headTooLarge(services: Services): HttpAnswer {
  const [requestId, { log }] = forRequest(services);
  const message = `Send a URL and headers of at most ${maxHeaderSize} bytes together.`;
  const error = new PosternError("payload_too_large", message, { max_bytes: maxHeaderSize });
  log.info({ status: 431 }, "A request's URL and headers were too large");
  return { ...errorAnswer(error, requestId, log), status: 431 };
}

function asText({ status, headers, body }: HttpAnswer): string {
  const fields = Object.entries({ ...headers, "Content-Length": body.length, Connection: "close" });
  const head = fields.map(([name, value]) => `${name}: ${value}\r\n`).join("");
  return `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${head}\r\n${body}`;
}

/** For a request that Node could not read. Long lists in a query get here, and Node's bare 431 would not say why. */
export function answerClientError(
  services: Services,
  { code = "" }: NodeJS.ErrnoException,
  socket: Duplex & { _httpMessage?: ServerResponse },
): void {
  // As in Node, nothing is written into the middle of an earlier request's answer.
  const mayAnswer = socket.writable && !socket._httpMessage?.headersSent;
  if (code !== "HPE_HEADER_OVERFLOW") {
    if (mayAnswer)
      socket.write(asText({ status: STATUS_OF_CODE[code] ?? 400, headers: {}, body: Buffer.of() }));
    socket.destroy();
    return;
  }
  // Each further chunk of the request comes here again.
  if (socket.writableEnded) return;
  socket.end(mayAnswer ? asText(headTooLarge(services)) : "");
  setTimeout(() => socket.destroy(), LINGER_MS).unref();
}

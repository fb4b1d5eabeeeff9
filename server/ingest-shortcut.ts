import type { IncomingMessage, ServerResponse } from "node:http";
import { handleIngestPost, ORDINARY_POST_BYTES } from "@/lib/api/handlers/handle-ingest";
import type { IncomingBody } from "@/lib/api/read-body";
import { SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { META_SIGNATURE_HEADER } from "@/lib/base/signing/meta-signature";

const INGEST_PATH = /^\/ingest\/([^/?]+)\/?(?:\?|$)/;
/** Closing on a sender in mid-body resets the connection, and it would never read why it was refused. */
const DISCARD_FOR_MS = 5 * SECOND;

function discardRest(request: IncomingMessage): void {
  const timer = setTimeout(() => request.destroy(), DISCARD_FOR_MS).unref();
  request.once("close", () => clearTimeout(timer)).resume();
}

/** Takes `POST /ingest/*` past Next.js, whose routing costs several times what storing the event does. */
export function tryIngestShortcut(
  services: Services,
  request: IncomingMessage,
  response: ServerResponse,
): boolean {
  const sourceId = request.method === "POST" ? INGEST_PATH.exec(request.url ?? "")?.[1] : undefined;
  if (sourceId === undefined) return false;
  const contentLength = request.headers["content-length"];
  const signature = request.headers[META_SIGNATURE_HEADER]?.toString();

  const handle = async (incoming: IncomingBody | Buffer): Promise<void> => {
    const { status, headers, body } = await handleIngestPost(services, sourceId, signature, incoming);
    response.writeHead(status, Object.assign({ "Content-Length": body.length }, headers)).end(body);
    if (!request.readableEnded) discardRest(request);
  };

  // An ordinary POST needs no limit applied as it arrives, and events cost less than an iterator.
  if (Number(contentLength) <= ORDINARY_POST_BYTES) {
    const chunks: Buffer[] = [];
    request
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .on("end", () => void handle(Buffer.concat(chunks)));
  } else {
    void handle({ contentLength, chunks: request.iterator({ destroyOnReturn: false }) });
  }
  return true;
}

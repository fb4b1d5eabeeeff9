import type { IncomingMessage, ServerResponse } from "node:http";
import { SECOND } from "@/lib/core/clock";
import { handleIngestPost } from "@/lib/api/handle-ingest";
import type { Services } from "@/lib/infra/services";
import { META_SIGNATURE_HEADER } from "@/lib/signing/meta-signature";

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
  const body = {
    contentLength: request.headers["content-length"],
    chunks: request.iterator({ destroyOnReturn: false }),
  };
  void handleIngestPost(services, sourceId, request.headers[META_SIGNATURE_HEADER]?.toString(), body).then(
    (answer) => {
      response
        .writeHead(answer.status, { ...answer.headers, "Content-Length": answer.body.length })
        .end(answer.body);
      if (!request.readableEnded) discardRest(request);
    },
  );
  return true;
}

import { once } from "node:events";
import { STATUS_CODES, type IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { authenticate, readCredential } from "@/lib/access/sign-in/authenticate";
import { parseInput, queryOf } from "@/lib/api/parse-input";
import { errorAnswer, forRequest, type HttpAnswer } from "@/lib/api/responses";
import { SECOND } from "@/lib/base/clock";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { CLOSE_CODES, STREAM_PATH, streamQuerySchema } from "@/lib/log/stream/schemas";
import { serveStream, startingSeq } from "@/lib/log/stream/serve-stream";

const MAX_STREAMS_PER_WORKSPACE = 200;
/** Readers have nothing to say. */
const MAX_INCOMING_BYTES = 4096;
const CLOSE_PATIENCE_MS = SECOND;

function headersOf(request: IncomingMessage): Headers {
  return new Headers(
    Object.entries(request.headers).map(([name, value]): [string, string] => [name, String(value)]),
  );
}

function refuse(socket: Duplex, { status, headers, body }: HttpAnswer): void {
  const lines = Object.entries({ ...headers, Connection: "close", "Content-Length": body.length }).map(
    ([name, value]) => `${name}: ${value}\r\n`,
  );
  socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines.join("")}\r\n`);
  socket.end(body, () => socket.destroy());
}

/** Takes the WebSocket upgrades of `GET /v1/stream`. A refusal is an ordinary API error, before the upgrade. */
export class StreamServer {
  readonly sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_INCOMING_BYTES });
  private readonly openByWorkspace = new Map<string, number>();

  constructor(private readonly services: Services) {}

  tryUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): boolean {
    if (request.url?.replace(/\/?(\?.*)?$/, "") !== STREAM_PATH) return false;
    const [requestId, services] = forRequest(this.services);
    // Node stops listening for a socket's errors when it hands it over.
    socket.on("error", () => socket.destroy());
    this.upgrade(services, request, socket, head).catch((error: unknown) =>
      refuse(socket, errorAnswer(error, requestId, this.services.log)),
    );
    return true;
  }

  async close(): Promise<void> {
    const closed = once(this.sockets, "close");
    this.sockets.close();
    for (const reader of this.sockets.clients)
      reader.close(CLOSE_CODES.restarting, "Postern is stopping. Connect again with since.");
    await Promise.race([closed, sleep(CLOSE_PATIENCE_MS, undefined, { ref: false })]);
    for (const reader of this.sockets.clients) reader.terminate();
  }

  private async upgrade(
    services: Services,
    request: IncomingMessage,
    socket: Duplex,
    head: Buffer,
  ): Promise<void> {
    const url = new URL(request.url ?? "", services.config.publicUrl);
    const credential = await readCredential(services, headersOf(request), url.searchParams.get("workspace"));
    const context = await authenticate(services, credential, "read");
    url.searchParams.delete("workspace");
    const query = await parseInput(streamQuerySchema, queryOf(url));
    const since = await startingSeq(context, query.since);
    if ((this.openByWorkspace.get(context.workspaceId) ?? 0) >= MAX_STREAMS_PER_WORKSPACE)
      throw new PosternError(
        "limit_reached",
        `This workspace has ${MAX_STREAMS_PER_WORKSPACE} streams open. Close one first.`,
      );

    this.sockets.handleUpgrade(request, socket, head, (reader) => {
      this.count(context.workspaceId, 1);
      reader.once("close", () => this.count(context.workspaceId, -1));
      void serveStream(context, credential, reader, { since, includeRaw: query.include_raw });
    });
  }

  private count(workspaceId: string, change: number): void {
    this.openByWorkspace.set(workspaceId, (this.openByWorkspace.get(workspaceId) ?? 0) + change);
  }
}

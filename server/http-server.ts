import { createServer, type RequestListener, type Server } from "node:http";
import type { Socket } from "node:net";
import { SECOND } from "@/lib/base/clock";

const PEER_HEADER = "x-postern-peer";
const DRAIN_DEADLINE_MS = 12 * SECOND;

const TIMEOUTS = {
  // Longer than the 60 seconds for which proxies keep a connection, so that they are the ones to close it.
  keepAliveTimeout: 75 * SECOND,
  headersTimeout: 20 * SECOND,
  requestTimeout: 60 * SECOND,
  connectionsCheckingInterval: 5 * SECOND,
};

export interface HttpServer {
  server: Server;
  /** Takes no more connections, and resolves once the requests in flight have been answered. */
  drain(): Promise<void>;
}

export function createHttpServer(handle: RequestListener): HttpServer {
  const sockets = new Set<Socket>();
  let draining = false;

  const server = createServer(TIMEOUTS, (request, response) => {
    // Rate limits rely on it, so whatever the client sent is replaced.
    request.headers[PEER_HEADER] = request.socket.remoteAddress ?? "";
    if (draining) response.setHeader("Connection", "close");
    handle(request, response);
  });
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
  });

  async function drain(): Promise<void> {
    draining = true;
    const deadline = Date.now() + DRAIN_DEADLINE_MS;
    const closeFinished = setInterval(() => {
      server.closeIdleConnections();
      // Browsers open spare connections, which Node does not count as idle.
      for (const socket of sockets) if (socket.bytesRead === 0 || Date.now() > deadline) socket.destroy();
    }, 50);
    await new Promise((resolve) => server.close(resolve));
    clearInterval(closeFinished);
  }

  return { server, drain };
}

import { createServer, type Server } from "node:http";

/** A business's own server: it answers Meta's handshake and takes every POST. */
export function createOwnServer(verifyToken: string): Server {
  return createServer((request, response) => {
    request.resume();
    if (request.method !== "GET") return void response.end();
    const query = new URLSearchParams(request.url?.split("?")[1]);
    if (query.get("hub.verify_token") !== verifyToken) return void response.writeHead(403).end();
    response.setHeader("Content-Type", "text/plain").end(query.get("hub.challenge") ?? "");
  });
}

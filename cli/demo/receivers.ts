import { createServer, type Server } from "node:http";
import { json } from "node:stream/consumers";
import type { Answer } from "@/cli/sink/create-sink";
import { MINUTE, SECOND } from "@/lib/base/clock";
import type { News } from "@/lib/monitoring/channels/announce";

const CYCLE_MS = 4 * MINUTE;
const OUTAGE_MS = 30 * SECOND;
const EVENTS_PER_HOPELESS_ONE = 17;

/** A receiver with three troubles: passing errors, events that it never accepts, and an outage that opens its circuit. */
export function flakyAnswer(seq: number, uptimeMs: number): Answer {
  if (uptimeMs % CYCLE_MS > CYCLE_MS - OUTAGE_MS) return 503;
  if (seq % EVENTS_PER_HOPELESS_ONE === 0) return 422;
  const luck = Math.random();
  if (luck < 0.03) return "hang";
  return luck < 0.15 ? 500 : 200;
}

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

/** An alert channel that prints what it is told. */
export function createAlertPrinter(): Server {
  return createServer((request, response) => {
    json(request)
      .then((body) => {
        const { type, alert } = body as News;
        console.log(`${type === "alert.opened" ? "Alert opened:  " : "Alert resolved:"} ${alert.title}`);
        response.end();
      })
      .catch(() => response.writeHead(400).end());
  });
}

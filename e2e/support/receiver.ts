import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface Arrival {
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
  json: any;
}

/** A status, a whole answer, `"hang"`, or `"handled"` when the script writes to the response itself. */
export type Reaction =
  number | { status: number; headers?: Record<string, string>; body?: string | Buffer } | "hang" | "handled";
export type Script =
  Reaction | ((arrival: Arrival, response: ServerResponse) => Reaction | Promise<Reaction>);

/** A real HTTP server on loopback that keeps what it is sent, and whose answers a test can change. */
export async function startReceiver() {
  const server = createServer(async (request, response) => {
    const chunks = await request.toArray().catch(() => undefined);
    if (!chunks) return;
    const text = Buffer.concat(chunks).toString();
    const arrival = {
      path: request.url!,
      headers: request.headers,
      text,
      json: text && /json/.test(request.headers["content-type"] ?? "json") ? JSON.parse(text) : undefined,
    };
    const isPing = request.method === "GET" || arrival.json?.type === "webhook.verify";
    (isPing ? receiver.pings : receiver.arrivals).push(arrival);
    const script = isPing ? receiver.onPing : receiver.onEvent;
    const reaction = typeof script === "function" ? await script(arrival, response) : script;
    if (reaction === "hang" || reaction === "handled") return;
    const { status, headers, body } =
      typeof reaction === "number" ? { status: reaction, headers: {}, body: "" } : reaction;
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  const receiver = {
    port,
    url: `http://127.0.0.1:${port}/hook`,
    /** Every request but the pings, whatever it was answered. */
    arrivals: [] as Arrival[],
    pings: [] as Arrival[],
    onEvent: 200 as Script,
    /** Meta's GET handshake counts as a ping. */
    onPing: (({ json, path }) => ({
      status: 200,
      body: json?.challenge ?? /hub\.challenge=(\w+)/.exec(path)?.[1],
    })) as Script,
    async stop() {
      if (!server.listening) return;
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
    async restart() {
      await once(server.listen(port, "127.0.0.1"), "listening");
    },
  };
  return receiver;
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

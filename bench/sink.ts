import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { INDEX_MARK } from "./traffic";

export interface Sink {
  url: string;
  /** Requests that carried an event from Meta. Those that Postern raises are answered but not counted. */
  arrived: number;
  hangs: boolean;
  /** A request that holds this is answered 500, and not counted. */
  refuses?: string;
  onArrival: ((index: number) => void) | undefined;
  until(arrived: number): Promise<void>;
  stop(): void;
}

const HEAD_BYTES = 4096;

/** A receiver that does as little as it can, since it shares the machine with what is measured. */
export async function startSink(): Promise<Sink> {
  let awaited: { arrived: number; resolve(): void } | undefined;

  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    let head = "";
    request.on("data", (chunk: Buffer) => {
      if (head.length < HEAD_BYTES) head += chunk.toString("latin1", 0, HEAD_BYTES);
    });
    request.on("end", () => {
      const type = String(request.headers["x-whabuzz-event-type"]);
      if (type === "webhook.verify") return response.end(head);
      if (sink.hangs) return;
      if (sink.refuses && head.includes(sink.refuses)) return response.writeHead(500).end();
      response.end();
      if (!type.startsWith("message.")) return;
      sink.onArrival?.(parseInt(head.slice(head.indexOf(INDEX_MARK) + INDEX_MARK.length), 10));
      if (++sink.arrived === awaited?.arrived) awaited.resolve();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const sink: Sink = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    arrived: 0,
    hangs: false,
    onArrival: undefined,
    until: (arrived) =>
      new Promise((resolve) => (sink.arrived >= arrived ? resolve() : (awaited = { arrived, resolve }))),
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  return sink;
}

import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";

export interface Arrival {
  path: string;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
}

type Reaction = number | "hang" | "hang up";

function challengeIn(url: URL, bytes: Buffer): string | null {
  const isPing = bytes.includes('"type":"webhook.verify"');
  return isPing ? JSON.parse(bytes.toString()).challenge : url.searchParams.get("hub.challenge");
}

/** One loopback server with a path for each endpoint. It keeps bodies as bytes, since not all of them are JSON. */
export async function startByteReceiver(wantedPort = 0) {
  const arrivals: Arrival[] = [];
  /** By path. The others answer 200. */
  const reactions = new Map<string, Reaction>();

  const server = createServer(async (request, response) => {
    const chunks = await request.toArray().catch(() => undefined);
    if (!chunks) return;
    const bytes = Buffer.concat(chunks);
    const url = new URL(request.url!, "http://127.0.0.1");
    const challenge = challengeIn(url, bytes);
    if (challenge === null) arrivals.push({ path: url.pathname, headers: request.headers, bytes });

    const reaction = reactions.get(url.pathname) ?? 200;
    if (reaction === "hang up") response.destroy();
    else if (reaction === 200) response.end(challenge ?? "Thank you");
    else if (reaction !== "hang") response.writeHead(reaction).end("Out of order\0 – sorry");
  });
  await once(server.listen(wantedPort, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  return {
    port,
    arrivals,
    reactions,
    urlOf: (path: string) => `http://127.0.0.1:${port}${path}`,
    async stop() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}

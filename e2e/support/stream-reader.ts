import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";

/** Resolves once the stream is open. A refusal rejects with its `status` and `error`. */
export async function openStream(url: string, headers: Record<string, string>) {
  const socket = new WebSocket(url, { headers });
  onTestFinished(() => socket.terminate());
  const events: any[] = [];
  socket.on("message", (data, isBinary) => events.push(isBinary ? data : JSON.parse(String(data))));
  const closed = new Promise<number>((resolve) => socket.once("close", resolve));
  await new Promise((resolve, reject) => {
    socket.once("open", resolve).on("error", reject);
    socket.once("unexpected-response", async (_, response) =>
      reject({ status: response.statusCode, ...((await json(response)) as object) }),
    );
  });
  return { socket, events, closed, seqs: () => events.map(({ seq }) => seq) };
}

export function countTo(last: number) {
  return Array.from({ length: last }, (_, index) => index + 1);
}

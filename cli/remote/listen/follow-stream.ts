import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createWebSocketStream, WebSocket } from "ws";
import {
  ApiRefusal,
  credentialsOf,
  noAnswer,
  originOf,
  refusalIn,
  type ApiOptions,
} from "@/cli/remote/api-client";
import { createBackOff } from "@/cli/system/back-off";
import { SECOND } from "@/lib/base/clock";

/** The frames come no faster than they are taken, so a slow local server costs no memory. */
function openStream(api: ApiOptions, since: number): Promise<AsyncIterable<string>> {
  const origin = originOf(api);
  const socket = new WebSocket(`${origin}/v1/stream?since=${since}`, {
    headers: credentialsOf(api),
    handshakeTimeout: 15 * SECOND,
  });
  const frames = createWebSocketStream(socket, { readableObjectMode: true, readableHighWaterMark: 4 });
  return new Promise((resolve, reject) => {
    frames.on("error", (error) => reject(noAnswer(origin, error)));
    // Finds a connection that died while a laptop slept.
    socket.once("upgrade", (response) => response.socket.setKeepAlive(true, 15 * SECOND));
    socket.once("open", () => resolve(frames));
    socket.once("unexpected-response", async (_, response) => {
      reject(refusalIn(origin, response.statusCode ?? 0, await text(response).catch(() => "")));
      socket.terminate();
    });
  });
}

/** Every envelope after `position()`, for ever. It connects again after any temporary failure. */
export async function* followStream(api: ApiOptions, position: () => number): AsyncGenerator<string> {
  const nextWait = createBackOff();
  let isLost = false;
  for (; ; await sleep(nextWait())) {
    try {
      const frames = await openStream(api, position());
      if (isLost) console.error("The stream is back.");
      isLost = false;
      yield* frames;
    } catch (error) {
      if (error instanceof ApiRefusal && !error.isTemporary) throw error;
    }
    if (!isLost) console.error(`The stream was lost after seq ${position()}. Connecting again…`);
    isLost = true;
  }
}

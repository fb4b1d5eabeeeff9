import { createServer, type RequestListener, type Server } from "node:http";
import { packageRoot } from "@/lib/base/config/package";
import type { Services } from "@/lib/base/process/services";
import { contextsUseAsyncHooks, switchOffIdleContexts } from "./idle-contexts";

export interface NextApp {
  handle: RequestListener;
  /** Takes the `upgrade` events that are meant for Next.js: its hot reloading, in development. */
  upgrades: Server;
}

export async function startNextApp({ config: { listenUrl, port }, log }: Services): Promise<NextApp> {
  const dev = process.env.NODE_ENV === "development";
  // Next.js cannot be told to keep its remarks off standard output, which is for JSON lines.
  if (!dev) console.log = (...words: unknown[]) => log.debug(words.join(" "));
  // Left alone, Next.js listens for upgrades on the real server and closes the stream's sockets.
  const upgrades = createServer();
  // In development Next.js also works between requests.
  const keepContextsFor = !dev && contextsUseAsyncHooks() ? switchOffIdleContexts() : undefined;
  const { default: next } = await import("next");
  const app = next({
    dev,
    dir: packageRoot,
    hostname: new URL(listenUrl).hostname.replace(/^\[|\]$/g, ""),
    port,
    httpServer: upgrades,
  });
  await app.prepare();
  const handle = app.getRequestHandler();
  return {
    upgrades,
    handle(request, response) {
      keepContextsFor?.(response);
      void handle(request, response);
    },
  };
}

import { createServer, type RequestListener, type Server } from "node:http";
import next from "next";
import type { Config } from "@/lib/infra/config";
import { packageRoot } from "@/lib/infra/package-root";

export interface NextApp {
  handle: RequestListener;
  /** Takes the `upgrade` events that are meant for Next.js: its hot reloading, in development. */
  upgrades: Server;
}

export async function startNextApp({ listenUrl, port }: Config): Promise<NextApp> {
  // Left alone, Next.js listens for upgrades on the real server and closes the stream's sockets.
  const upgrades = createServer();
  const app = next({
    dev: process.env.NODE_ENV === "development",
    dir: packageRoot,
    hostname: new URL(listenUrl).hostname.replace(/^\[|\]$/g, ""),
    port,
    httpServer: upgrades,
  });
  await app.prepare();
  return { handle: app.getRequestHandler(), upgrades };
}

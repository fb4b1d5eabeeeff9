import { Readable } from "node:stream";
import { Agent, type Dispatcher } from "undici";
import type { Network, ProxySettings } from "@/lib/base/config/settings";
import { sharingLookups, type Resolver } from "./address-guard";
import type { Answer } from "./answer";
import { guardedConnector, trustingAgent } from "./connectors";
import { Exchange } from "./exchange";

export interface OutboundRequest {
  url: URL;
  headers: Record<string, string>;
  /** In parts, so that a large body that many events share is never copied. */
  body: readonly Uint8Array[];
  timeoutMs: number;
}

/** Below this, one write of a copy is cheaper than a stream of parts. */
const COPY_BYTES = 64 * 1024;

/** Joins a small body's parts, which is also cheaper than signing them one by one. */
export function joinIfSmall(body: readonly Uint8Array[]): readonly Uint8Array[] {
  const length = lengthOf(body);
  return body.length === 1 || length > COPY_BYTES ? body : [Buffer.concat(body, length)];
}

function lengthOf(body: readonly Uint8Array[]): number {
  return body.reduce((sum, part) => sum + part.length, 0);
}

/** Every request to a user's URL goes through here: kept-alive connections, the address guard, the proxy, no redirects. */
export class Outbound {
  readonly resolver: Resolver;
  /** For Meta and whatever else the settings name: through the proxy, but past no guard. */
  readonly trusted: Dispatcher;
  private readonly agent: Agent;
  /** Keeps no connection, so each request has a new one. */
  private readonly freshAgent: Agent;

  constructor(allowed: Network[], resolver: Resolver, proxy?: ProxySettings) {
    this.resolver = sharingLookups(resolver);
    this.trusted = trustingAgent(proxy);
    const connect = guardedConnector(allowed, this.resolver, proxy);
    // Each exchange has its own deadline.
    const options = { connect, headersTimeout: 0, bodyTimeout: 0 };
    this.agent = new Agent(options);
    this.freshAgent = new Agent({ ...options, pipelining: 0 });
  }

  /** A receiver's failure is an answer. Only a fault of Postern's own rejects. */
  post({ url, headers, body, timeoutMs }: OutboundRequest): Promise<Answer> {
    const parts = joinIfSmall(body);
    const whole = parts.length === 1 ? parts[0] : undefined;
    return this.exchange(timeoutMs, () => ({
      origin: url.origin,
      path: url.pathname + url.search,
      method: "POST",
      headers: whole ? headers : { ...headers, "Content-Length": String(lengthOf(parts)) },
      body: whole ?? Readable.from(parts),
    }));
  }

  get({ url, headers, timeoutMs }: Omit<OutboundRequest, "body">): Promise<Answer> {
    return this.exchange(timeoutMs, () => ({
      origin: url.origin,
      path: url.pathname + url.search,
      method: "GET",
      headers,
    }));
  }

  async close(): Promise<void> {
    await Promise.all([this.agent.destroy(), this.freshAgent.destroy(), this.trusted.destroy()]);
  }

  private exchange(timeoutMs: number, request: () => Dispatcher.DispatchOptions): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const sendAgain = (exchange: Exchange): void => void this.freshAgent.dispatch(request(), exchange);
      this.agent.dispatch(request(), new Exchange(timeoutMs, resolve, reject, sendAgain));
    });
  }
}

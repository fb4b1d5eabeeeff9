import { isIP } from "node:net";
import { Agent, buildConnector } from "undici";
import type { Network, ProxySettings } from "@/lib/base/config/settings";
import { blockedAddressError, isInNetworks, lookupOf, permittedBy, type Resolver } from "./address-guard";
import { watchConnection } from "./connection";
import { CONNECT_TIMEOUT_MS, isExempt, openTunnel } from "./proxy";

type Connector = buildConnector.connector;

export function portOf({ port, protocol }: Pick<URL, "port" | "protocol">): number {
  return Number(port) || (protocol === "https:" ? 443 : 80);
}

/** Connects directly or through the proxy. With a `resolver`, only to an address that it gave. */
function connector(proxy: ProxySettings | undefined, resolver?: Resolver): Connector {
  const lookup = resolver && lookupOf(resolver);
  const connect = buildConnector({ lookup, autoSelectFamily: true, timeout: CONNECT_TIMEOUT_MS });

  async function hostsFor(hostname: string): Promise<string[]> {
    if (!resolver || isIP(hostname)) return [hostname];
    // IPv4 first, since many proxies have nothing else.
    return (await resolver(hostname)).toSorted((a, b) => a.family - b.family).map(({ address }) => address);
  }

  return (options, callback) => {
    const connected: buildConnector.Callback = (...result) => {
      if (result[1]) watchConnection(result[1]);
      callback(...result);
    };
    const port = portOf(options);
    if (!proxy || isExempt(proxy, options.hostname, port)) return connect(options, connected);
    hostsFor(options.hostname)
      .then((hosts) => openTunnel(proxy, hosts, port))
      .then((httpSocket) =>
        options.protocol === "https:"
          ? connect({ ...options, httpSocket }, connected)
          : connected(null, httpSocket),
      )
      .catch((error: Error) => callback(error, null));
  };
}

/**
 * For a URL that a user gave. The proxy is told an address that has passed the guard, and never the name, which might
 * lead somewhere else when the proxy looks it up.
 */
export function guardedConnector(allowed: Network[], resolver: Resolver, proxy?: ProxySettings): Connector {
  const connectPlain = connector(proxy, permittedBy(resolver, "http:", allowed));
  const connectTls = connector(proxy, permittedBy(resolver, "https:", allowed));
  return (options, callback) => {
    // An IP address is not looked up, so the guard inside the look-up would not see it.
    if (isIP(options.hostname) && !isInNetworks(options.hostname, allowed)) {
      return queueMicrotask(() => callback(blockedAddressError(), null));
    }
    (options.protocol === "https:" ? connectTls : connectPlain)(options, callback);
  };
}

/** For an address from the settings, such as Meta's. It needs no guard, so the proxy is told the name. */
export function trustingAgent(proxy?: ProxySettings): Agent {
  return new Agent({ connect: connector(proxy) });
}

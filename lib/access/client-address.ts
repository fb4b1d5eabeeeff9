import ipaddr from "ipaddr.js";
import type { Config } from "@/lib/base/config/config";

type Address = ipaddr.IPv4 | ipaddr.IPv6;

function parse(text: string): Address | undefined {
  // Some proxies add the client's port.
  const bare = text.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
  return ipaddr.isValid(bare) ? ipaddr.process(bare) : undefined;
}

/** The nearest hop that is not a trusted proxy. Whatever stands before it in X-Forwarded-For is its own claim. */
export function clientAddressOf(
  { trustedProxies }: Pick<Config, "trustedProxies">,
  headers: Headers,
): string {
  const isTrusted = (address: Address): boolean =>
    trustedProxies.some((network) => network[0].kind() === address.kind() && address.match(network));
  const hops = headers.get("x-forwarded-for")?.split(",") ?? [];
  let client = parse(headers.get("x-postern-peer") ?? "");
  while (client && isTrusted(client)) {
    const before = parse(hops.pop() ?? "");
    if (!before) break;
    client = before;
  }
  // One IPv6 subscriber holds a whole /64.
  return client instanceof ipaddr.IPv6
    ? `${client.parts.slice(0, 4).join(":")}/64`
    : String(client ?? "unknown");
}

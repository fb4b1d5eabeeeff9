import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import type { Network } from "@/lib/base/config/settings";

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

export const systemResolver: Resolver = (hostname) => lookup(hostname, { all: true });

/**
 * The system's look-ups share a few threads and cannot be cancelled. With one look-up at a time for each name,
 * a name server that hangs holds one thread, however many connections wait for it.
 */
export function sharingLookups(resolver: Resolver): Resolver {
  const inFlight = new Map<string, Promise<LookupAddress[]>>();
  return (hostname) => {
    const addresses = inFlight.get(hostname) ?? resolver(hostname).finally(() => inFlight.delete(hostname));
    inFlight.set(hostname, addresses);
    return addresses;
  };
}

export const BLOCKED_ADDRESS = "POSTERN_BLOCKED_ADDRESS";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export function blockedAddressError(): Error {
  return Object.assign(new Error("The address is not one that Postern may connect to."), {
    code: BLOCKED_ADDRESS,
  });
}

/** Without an IPv6 address's brackets or a name's final dot. */
export function bareHost(hostname: string): string {
  return hostname.toLowerCase().replace(/^\[|\]$|\.$/g, "");
}

export function isInNetworks(address: string, networks: Network[]): boolean {
  const parsed = ipaddr.process(address);
  return networks.some((network) => network[0].kind() === parsed.kind() && parsed.match(network));
}

function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6));
}

/** Plain `http` is for the allowed networks alone. */
export function mayConnect(address: string, protocol: string, allowed: Network[]): boolean {
  return isInNetworks(address, allowed) || (protocol === "https:" && isPublicAddress(address));
}

/** Gives only the addresses that may be connected to, and fails if there is none. */
export function permittedBy(resolver: Resolver, protocol: string, allowed: Network[]): Resolver {
  return async (hostname) => {
    const permitted = (await resolver(hostname)).filter(({ address }) =>
      mayConnect(address, protocol, allowed),
    );
    if (permitted.length === 0) throw blockedAddressError();
    return permitted;
  };
}

/** As a socket's own look-up, a resolver's check leaves a name no time to change its answer before it is used. */
export function lookupOf(resolver: Resolver): LookupFunction {
  return (hostname, options, callback) => {
    resolver(hostname).then(
      (addresses) => {
        const [first] = addresses;
        if (options.all || !first) callback(null, addresses);
        else callback(null, first.address, first.family);
      },
      (error: NodeJS.ErrnoException) => callback(error, ""),
    );
  };
}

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

/** The check runs inside the socket's own look-up, so a name cannot change its answer between check and use. */
export function guardedLookup(resolver: Resolver, protocol: string, allowed: Network[]): LookupFunction {
  return (hostname, options, callback) => {
    resolver(hostname).then(
      (addresses) => {
        const permitted = addresses.filter(({ address }) => mayConnect(address, protocol, allowed));
        const [first] = permitted;
        if (!first) callback(blockedAddressError(), "");
        else if (options.all) callback(null, permitted);
        else callback(null, first.address, first.family);
      },
      (error: NodeJS.ErrnoException) => callback(error, ""),
    );
  };
}

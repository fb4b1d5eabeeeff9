import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import type { Vault } from "@/lib/base/vault";
import type { Format } from "@/lib/delivery/formats/format";
import { formatOf } from "@/lib/delivery/formats/formats";

export type SealedDestination = Pick<
  EndpointRow,
  "url" | "format" | "sealedSecret" | "sealedPreviousSecret" | "previousSecretExpiresAt" | "sealedHeaders"
>;

/** An endpoint with its secrets opened, ready to be sent to. */
export interface Destination {
  url: URL;
  format: Format;
  /** Newest first. */
  secrets: string[];
  customHeaders: Record<string, string>;
}

export function openHeaders(vault: Vault, sealedHeaders: string | null): Record<string, string> {
  return sealedHeaders === null ? {} : (JSON.parse(vault.open(sealedHeaders)) as Record<string, string>);
}

export function sealHeaders(vault: Vault, headers: Record<string, string> | null | undefined): string | null {
  return headers && Object.keys(headers).length > 0 ? vault.seal(JSON.stringify(headers)) : null;
}

export function overlapEnd({ previousSecretExpiresAt }: SealedDestination, now: Date): Date | null {
  return previousSecretExpiresAt && previousSecretExpiresAt > now ? previousSecretExpiresAt : null;
}

export function openDestination(vault: Vault, endpoint: SealedDestination, now: Date): Destination {
  const previous = overlapEnd(endpoint, now) && endpoint.sealedPreviousSecret;
  return {
    url: new URL(endpoint.url),
    format: formatOf(endpoint),
    secrets: [endpoint.sealedSecret, ...(previous ? [previous] : [])].map((sealed) => vault.open(sealed)),
    customHeaders: openHeaders(vault, endpoint.sealedHeaders),
  };
}

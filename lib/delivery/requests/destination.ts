import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { invalidField } from "@/lib/base/errors";
import type { Vault } from "@/lib/base/vault";
import type { Format } from "@/lib/delivery/formats/format";
import { formatOf } from "@/lib/delivery/formats/formats";
import { MASK } from "./custom-headers";

export type SealedDestination = Pick<
  EndpointRow,
  | "url"
  | "format"
  | "sealedSecret"
  | "sealedPreviousSecret"
  | "previousSecretExpiresAt"
  | "previousFormat"
  | "sealedHeaders"
>;

/** An endpoint with its secrets opened, ready to be sent to. */
export interface Destination {
  url: URL;
  format: Format;
  /** Newest first. */
  secrets: string[];
  /** For a while after a change of format, requests are also signed in the old way. */
  previous?: Pick<Destination, "format" | "secrets">;
  customHeaders: Record<string, string>;
}

export function openHeaders(vault: Vault, sealedHeaders: string | null): Record<string, string> {
  return sealedHeaders === null ? {} : (JSON.parse(vault.open(sealedHeaders)) as Record<string, string>);
}

/** A caller that sends back a mask that it was shown means to keep that value. */
export function sealHeaders(
  vault: Vault,
  headers: Record<string, string> | null | undefined,
  sealedBefore: string | null = null,
): string | null {
  const stored = Object.entries(openHeaders(vault, sealedBefore));
  const entries = Object.entries(headers ?? {}).map(([name, given]) => {
    const value =
      given === MASK ? stored.find(([old]) => old.toLowerCase() === name.toLowerCase())?.[1] : given;
    if (value !== undefined) return [name, value];
    throw invalidField(
      `headers.${name}`,
      "No value is stored under this name. Give the value itself, not its mask.",
    );
  });
  return entries.length > 0 ? vault.seal(JSON.stringify(Object.fromEntries(entries))) : null;
}

export function overlapEnd({ previousSecretExpiresAt }: SealedDestination, now: Date): Date | null {
  return previousSecretExpiresAt && previousSecretExpiresAt > now ? previousSecretExpiresAt : null;
}

export function openDestination(vault: Vault, endpoint: SealedDestination, now: Date): Destination {
  const sealedPrevious = overlapEnd(endpoint, now) && endpoint.sealedPreviousSecret;
  const previousSecrets = sealedPrevious ? [vault.open(sealedPrevious)] : [];
  const previousFormat = sealedPrevious && endpoint.previousFormat;
  return {
    url: new URL(endpoint.url),
    format: formatOf(endpoint),
    secrets: [vault.open(endpoint.sealedSecret), ...(previousFormat ? [] : previousSecrets)],
    previous: previousFormat
      ? { format: formatOf({ format: previousFormat }), secrets: previousSecrets }
      : undefined,
    customHeaders: openHeaders(vault, endpoint.sealedHeaders),
  };
}

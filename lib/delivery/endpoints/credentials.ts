import { randomBytes } from "node:crypto";
import type { Endpoint as EndpointRow } from "@/lib/base/db/generated/client";
import { invalidField } from "@/lib/base/errors";
import type { Vault } from "@/lib/base/vault";
import type { Format } from "@/lib/delivery/formats/format";
import { formatOf } from "@/lib/delivery/formats/formats";

export type Credentials = Pick<
  EndpointRow,
  | "format"
  | "sealedSecret"
  | "sealedPreviousSecret"
  | "previousSecretExpiresAt"
  | "previousFormat"
  | "sealedVerifyToken"
>;

interface Given {
  secret?: string;
  verify_token?: string;
}

interface Chosen {
  columns: Credentials;
  secret?: string;
}

export function secretFor(format: Format, given: string | undefined): string {
  const problem = given && format.secretProblem?.(given);
  if (problem) throw invalidField("secret", problem);
  return given ?? format.newSecret();
}

function verifyTokenFor(vault: Vault, format: Format, given: Given, before?: Credentials): string | null {
  if (format.verifiedBy === "handshake") {
    if (given.verify_token !== undefined) return vault.seal(given.verify_token);
    return before?.sealedVerifyToken ?? vault.seal(randomBytes(24).toString("hex"));
  }
  if (given.verify_token === undefined) return null;
  throw invalidField("verify_token", "Only the meta format has a verify token. Leave it out.");
}

/** The columns for an endpoint in `format`. `secret` is set when it is not the one from `before`. */
export function credentialsFor(vault: Vault, format: Format, given: Given): Required<Chosen>;
export function credentialsFor(vault: Vault, format: Format, given: Given, before?: Credentials): Chosen;
export function credentialsFor(vault: Vault, format: Format, given: Given, before?: Credentials): Chosen {
  const common = { format: format.name, sealedVerifyToken: verifyTokenFor(vault, format, given, before) };
  const noOverlap = { sealedPreviousSecret: null, previousSecretExpiresAt: null, previousFormat: null };
  const fits = (sealed: string | null): boolean =>
    sealed !== null && format.secretProblem?.(vault.open(sealed)) === undefined;
  if (before && given.secret === undefined && fits(before.sealedSecret)) {
    const { sealedSecret, sealedPreviousSecret, previousSecretExpiresAt, previousFormat } = before;
    const goesOn = previousFormat ? format.name === before.format : fits(sealedPreviousSecret);
    const overlap = goesOn ? { sealedPreviousSecret, previousSecretExpiresAt, previousFormat } : noOverlap;
    return { columns: { ...common, ...overlap, sealedSecret } };
  }
  const secret = secretFor(format, given.secret);
  return { columns: { ...common, ...noOverlap, sealedSecret: vault.seal(secret) }, secret };
}

/** The columns that keep the old format's signature beside the new one's, so that the receiver can change over later. */
export function formatOverlap(before: Credentials, format: Format, until: Date): Partial<Credentials> {
  if (format.name === before.format)
    throw invalidField("overlap_hours", "This goes with a change of format. Leave it out.");
  if (format.body !== formatOf(before).body)
    throw invalidField(
      "overlap_hours",
      "Only whabuzz and standard can overlap, since they have the same body.",
    );
  return {
    previousFormat: before.format,
    sealedPreviousSecret: before.sealedSecret,
    previousSecretExpiresAt: until,
  };
}

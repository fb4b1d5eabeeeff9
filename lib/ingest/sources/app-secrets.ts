import { z } from "zod";
import { after, DAY } from "@/lib/base/clock";
import type { Source as SourceRow } from "@/lib/base/db/generated/client";

/** Meta goes on retrying POSTs that it signed before the secret was changed. */
const OVERLAP_MS = DAY;
const MAX_FORMER_SECRETS = 10;

const formerSecretsSchema = z.array(z.object({ sealed: z.string(), expiresAt: z.string() }));

export type FormerSecrets = z.infer<typeof formerSecretsSchema>;

/** Newest first. */
export function formerSecretsInForce(source: Pick<SourceRow, "formerAppSecrets">, now: Date): FormerSecrets {
  return formerSecretsSchema
    .parse(source.formerAppSecrets)
    .filter(({ expiresAt }) => new Date(expiresAt) > now);
}

/** Every replaced secret keeps its own overlap, so that correcting a mistyped one does not drop the real one. */
export function retireAppSecret(source: SourceRow, now: Date): FormerSecrets {
  const retired = { sealed: source.sealedAppSecret, expiresAt: after(now, OVERLAP_MS).toISOString() };
  return [retired, ...formerSecretsInForce(source, now)].slice(0, MAX_FORMER_SECRETS);
}

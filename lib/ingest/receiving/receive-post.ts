import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { isSignedByMeta } from "@/lib/base/signing/meta-signature";
import { underModes } from "@/lib/ingest/modes/modes";
import { ingestSources, type IngestSource } from "@/lib/ingest/sources/ingest-sources";
import { splitBody } from "@/lib/whatsapp/split-body";
import { countSignatureFailure } from "./count-signature-failure";
import { storePost, type MetaPost } from "./store-post";
import { takeBesideDirect } from "./take-beside-direct";

export const MAX_POST_BYTES = 4 * 1024 * 1024;
/** Before a signature is refused, the source is read again if it may have been changed by another process. */
const RECHECK_AFTER_MS = 20;

export async function requireSource(
  services: Services,
  sourceId: string,
  maxAgeMs?: number,
): Promise<IngestSource> {
  const source = await ingestSources(services).find(sourceId, maxAgeMs);
  if (!source)
    throw new PosternError("not_found", "There is no source with this id. Use the ingest_url of a source.");
  return source;
}

async function requireNewSecret(
  services: Services,
  source: IngestSource,
  { signature, body }: MetaPost,
): Promise<void> {
  const { appSecrets } = await requireSource(services, source.id, RECHECK_AFTER_MS);
  const newSecrets = appSecrets.filter((secret) => !source.appSecrets.includes(secret));
  if (isSignedByMeta(signature, body, newSecrets)) return;
  await countSignatureFailure(services, source);
  throw new PosternError(
    "unauthorized",
    signature
      ? "X-Hub-Signature-256 does not match the body. Check that the source has the Meta app's secret."
      : "Send the body's signature in X-Hub-Signature-256.",
  );
}

function takeSigned(services: Services, source: IngestSource, post: MetaPost): Promise<void> {
  return underModes(services, source.workspaceId, (modes) => {
    if (modes.directById.size > 0) return takeBesideDirect(services, source, modes, post);
    const { body, receivedAt } = post;
    const { facts, parsed } = splitBody(body, receivedAt);
    return storePost(services, source, modes, { receivedAt, raw: parsed ? body : null, facts });
  });
}

/** Resolves only once the body, its events and their deliveries are committed, or relayed if they are direct. */
export function receivePost(services: Services, source: IngestSource, post: MetaPost): Promise<void> {
  if (isSignedByMeta(post.signature, post.body, source.appSecrets)) return takeSigned(services, source, post);
  return requireNewSecret(services, source, post).then(() => takeSigned(services, source, post));
}

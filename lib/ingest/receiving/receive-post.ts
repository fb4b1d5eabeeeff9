import { timingSafeEqual } from "node:crypto";
import { hashToken } from "@/lib/access/tokens";
import { Batcher } from "@/lib/base/batcher";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { isSignedByMeta } from "@/lib/base/signing/meta-signature";
import { ingestSources, type IngestSource } from "@/lib/ingest/sources/ingest-sources";
import { routePost } from "./route-post";

async function countAll(
  { db, clock, log }: Services,
  failures: IngestSource[],
): Promise<PromiseSettledResult<void>[]> {
  const counts = new Map<string, { workspaceId: string; increment: number }>();
  for (const { id, workspaceId } of failures)
    counts.set(id, { workspaceId, increment: (counts.get(id)?.increment ?? 0) + 1 });
  for (const [id, { workspaceId, increment }] of counts) {
    log.warn({ source_id: id, count: increment }, "A POST had a missing or wrong signature");
    await db.source.updateMany({
      where: { id, workspaceId },
      data: {
        signatureFailures: { increment },
        signatureFailuresInARow: { increment },
        lastSignatureFailureAt: clock.now(),
      },
    });
  }
  return failures.map(() => ({ status: "fulfilled", value: undefined }));
}

/** Anyone can cause these, so a flood of them shares one write at a time. */
function countSignatureFailure(services: Services, source: IngestSource): Promise<void> {
  const create = (): Batcher<IngestSource, void> =>
    new Batcher({ maxWeight: Infinity, weigh: () => 1, run: (failures) => countAll(services, failures) });
  return services.shared("signature failures", create).add(source);
}

interface MetaPost {
  body: Buffer;
  signature: string | undefined;
  receivedAt: Date;
}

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

/** Resolves only once the body, its events and their deliveries are committed, or relayed if they are direct. */
export function receivePost(services: Services, source: IngestSource, post: MetaPost): Promise<void> {
  if (isSignedByMeta(post.signature, post.body, source.appSecrets)) return routePost(services, source, post);
  return requireNewSecret(services, source, post).then(() => routePost(services, source, post));
}

/** Meta sends this whenever the callback URL is set. Gives the text to answer with. */
export async function answerHandshake(
  services: Services,
  sourceId: string,
  query: URLSearchParams,
): Promise<string> {
  const { id, workspaceId, verifyToken } = await requireSource(services, sourceId, 0);
  const challenge = query.get("hub.challenge");
  if (query.get("hub.mode") !== "subscribe" || challenge === null) {
    throw new PosternError(
      "forbidden",
      "This URL is for Meta. A handshake needs hub.mode=subscribe, hub.verify_token and hub.challenge.",
    );
  }
  const given = query.get("hub.verify_token")?.trim() ?? "";
  if (!timingSafeEqual(Buffer.from(hashToken(given)), Buffer.from(hashToken(verifyToken)))) {
    throw new PosternError("forbidden", "hub.verify_token is not this source's verify token.");
  }
  await services.db.source.updateMany({
    where: { id, workspaceId },
    data: { lastHandshakeAt: services.clock.now() },
  });
  return challenge;
}

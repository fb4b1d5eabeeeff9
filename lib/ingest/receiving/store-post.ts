import type { Services } from "@/lib/base/process/services";
import type { Post } from "@/lib/ingest/commit/commit";
import { groupCommit } from "@/lib/ingest/commit/group-commit";
import { firstSeenIn } from "@/lib/ingest/modes/first-seen";
import type { Modes } from "@/lib/ingest/modes/modes";
import type { IngestSource } from "@/lib/ingest/sources/ingest-sources";

export interface MetaPost {
  body: Buffer;
  signature: string | undefined;
  receivedAt: Date;
}

/** Commits what `modes` says may be stored, unless the modes have changed by then. */
export function storePost(
  services: Services,
  source: IngestSource,
  modes: Modes,
  { receivedAt, raw, facts }: Pick<Post, "receivedAt" | "raw" | "facts">,
): Promise<void> {
  const firstSeen = firstSeenIn(modes, source.id, facts);
  const post = { sourceId: source.id, receivedAt, raw, facts, modesVersion: modes.version, firstSeen };
  const committed = groupCommit(services).commit(source.workspaceId, post);
  if (firstSeen.length === 0) return committed;
  return committed.then(() => {
    for (const { phoneNumberId } of firstSeen) modes.connectedIds.add(phoneNumberId);
  });
}

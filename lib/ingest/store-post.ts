import { firstSeenIn } from "@/lib/connections/first-seen";
import type { Modes } from "@/lib/connections/modes";
import type { Services } from "@/lib/infra/services";
import type { IngestSource } from "@/lib/sources/ingest-sources";
import { groupCommit } from "./group-commit";
import type { Post } from "./post";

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

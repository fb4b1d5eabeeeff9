import type { Source as SourceRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { Graph } from "@/lib/base/graph/graph";
import type { Services } from "@/lib/base/process/services";

export function graphOf(
  { config, outbound, vault }: Services,
  { id, sealedAccessToken, sealedAppSecret }: SourceRow,
): Graph {
  if (sealedAccessToken === null) {
    throw new PosternError(
      "conflict",
      "This needs Meta's Graph API, and the source has no access token. Set its access_token first.",
      { reason: "access_token_missing", source_id: id },
    );
  }
  // A token that was pasted from a narrow window can have line breaks in it, which no header may hold.
  return new Graph(
    outbound.trusted,
    config.graph,
    vault.open(sealedAccessToken).replace(/\s/g, ""),
    vault.open(sealedAppSecret),
  );
}

import { endAlert, raiseAlert } from "@/lib/base/alerting/raise-alert";
import type { Source as SourceRow } from "@/lib/base/db/generated/client";
import { PosternError } from "@/lib/base/errors";
import { Graph } from "@/lib/base/graph/graph";
import type { Services } from "@/lib/base/process/services";

/** `tokenOwnerId` is the client whose own token stands in for the source's. */
type TokenSource = SourceRow & { tokenOwnerId?: string };

/** A failure here must not hide Meta's answer from the caller. */
function noteVerdict({ db, log }: Services, source: TokenSource, isAccepted: boolean): Promise<void> {
  const { tokenOwnerId } = source;
  const about = {
    kind: "token_expired",
    workspaceId: tokenOwnerId ?? source.workspaceId,
    subjectId: tokenOwnerId ?? source.id,
  } as const;
  const noted = isAccepted
    ? endAlert(db, about)
    : raiseAlert(db, { ...about, sourceName: tokenOwnerId ? null : source.name, episode: "refused" });
  return noted.catch((err: unknown) => log.warn({ err }, "Meta's verdict on a token could not be stored"));
}

export function graphOf(services: Services, source: TokenSource): Graph {
  const { config, outbound, vault } = services;
  const { id, sealedAccessToken, sealedAppSecret } = source;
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
    (isAccepted) => noteVerdict(services, source, isAccepted),
  );
}

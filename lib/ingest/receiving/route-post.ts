import { groupBy } from "@/lib/base/group-by";
import type { Services } from "@/lib/base/process/services";
import { accountIdOf, numberIdOf } from "@/lib/ingest/direct/sort-parts";
import { confirmModes, isModesChanged, modesChanged, underModes, type Modes } from "@/lib/ingest/modes/modes";
import type { IngestSource } from "@/lib/ingest/sources/ingest-sources";
import { splitIntoParts, type Part } from "@/lib/whatsapp/split-body";
import { takeParts, takeUnparsed, type SplitPost } from "./take-parts";

// Which workspace each part of a POST belongs to: the client that has its account, or else the source's own.

function workspaceOfPart({ workspaceId, clientOfAccount, clientsNumbers }: Modes, part: Part): string {
  const wabaId = accountIdOf(part);
  const clientId =
    wabaId === null ? clientsNumbers.get(numberIdOf(part) ?? "")?.workspaceId : clientOfAccount.get(wabaId);
  return clientId ?? workspaceId;
}

/**
 * The parent's modes may be out of date, and a client's commit checks only the client's own. So those must name the
 * accounts too.
 */
async function takeInClient(
  services: Services,
  parentsModes: Modes,
  clientId: string,
  post: SplitPost,
  own: Part[],
): Promise<void> {
  const wabaIds = own.map(accountIdOf);
  if (wabaIds.includes(null)) await confirmModes(services, parentsModes);
  let isDisowned = false;
  await underModes(services, clientId, (modes) => {
    isDisowned = wabaIds.some((wabaId) => wabaId !== null && !modes.clientOfAccount.has(wabaId));
    return isDisowned ? confirmModes(services, modes) : takeParts(services, modes, post, own);
  });
  if (isDisowned) throw modesChanged();
}

/** Resolves once every workspace has taken its parts. One that fails holds back no other. */
export function routePost(
  services: Services,
  source: IngestSource,
  { body, receivedAt }: Pick<SplitPost, "body" | "receivedAt">,
): Promise<void> {
  const post = { source, body, receivedAt, parts: splitIntoParts(body, receivedAt) ?? [] };
  // When modes change midway, only what has not been taken is sorted again.
  let left = post.parts;

  async function takeShares(modes: Modes): Promise<void> {
    const shares = [...groupBy(left, (part) => workspaceOfPart(modes, part))];
    const results = await Promise.allSettled(
      shares.map(([workspaceId, own]) =>
        workspaceId === modes.workspaceId
          ? takeParts(services, modes, post, own)
          : takeInClient(services, modes, workspaceId, post, own),
      ),
    );
    const failures = results.flatMap((result): unknown[] =>
      result.status === "rejected" ? [result.reason] : [],
    );
    if (failures.length === 0) return;
    const untaken = new Set(
      shares.flatMap(([, own], index) => (results[index]?.status === "rejected" ? own : [])),
    );
    left = left.filter((part) => untaken.has(part));
    throw failures.find(isModesChanged) ?? failures[0];
  }

  return underModes(services, source.workspaceId, (modes) => {
    if (post.parts.length === 0) return takeUnparsed(services, modes, post);
    return modes.clientOfAccount.size === 0 ? takeParts(services, modes, post, left) : takeShares(modes);
  });
}

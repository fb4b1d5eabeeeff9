import type { ClientFile } from "@/lib/access/clients/client-files";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { groupCommit, touchSources } from "@/lib/ingest/commit/group-commit";
import { recordRelays, type RelayRecord } from "@/lib/ingest/direct/record-relays";
import { cutBody, relay } from "@/lib/ingest/direct/relay";
import { sortParts, type SortedParts } from "@/lib/ingest/direct/sort-parts";
import { firstSeenIn } from "@/lib/ingest/modes/first-seen";
import { confirmModes, type Modes } from "@/lib/ingest/modes/modes";
import type { IngestSource } from "@/lib/ingest/sources/ingest-sources";
import type { Fact } from "@/lib/whatsapp/fact";
import { mediaIdsIn } from "@/lib/whatsapp/media-ids";
import { splitBody, type Part } from "@/lib/whatsapp/split-body";

// What becomes of a POST, or of one workspace's parts of it, under that workspace's modes: stored, relayed or both.

export interface SplitPost {
  source: IngestSource;
  body: Buffer;
  receivedAt: Date;
  traceparent?: string;
  /** All of them, whoever's they are. None if the body is not in Meta's shape. */
  parts: Part[];
}

function filesIn(workspaceId: string, facts: Fact[]): ClientFile[] {
  return facts.flatMap(({ phoneNumberId, data }) =>
    phoneNumberId === null
      ? []
      : mediaIdsIn(data).map((mediaId) => ({ workspaceId, phoneNumberId, mediaId })),
  );
}

/** Commits what `modes` says may be stored, unless the modes have changed by then. */
async function store(
  services: Services,
  modes: Modes,
  { source, receivedAt, traceparent }: SplitPost,
  raw: Buffer | null,
  facts: Fact[],
): Promise<void> {
  const { workspaceId, version: modesVersion } = modes;
  const firstSeen = firstSeenIn(modes, source.id, facts);
  const files = workspaceId === source.workspaceId ? undefined : filesIn(workspaceId, facts);
  const post = { sourceId: source.id, receivedAt, traceparent, raw, facts, modesVersion, firstSeen, files };
  await groupCommit(services).commit(workspaceId, post, source.workspaceId);
  for (const { phoneNumberId } of firstSeen) modes.connectedIds.add(phoneNumberId);
}

function storeParts(services: Services, modes: Modes, post: SplitPost, own: Part[]): Promise<void> {
  const facts = own.length === 1 ? (own[0] as Part).facts : own.flatMap((part) => part.facts);
  return store(services, modes, post, cutBody(post.body, post.parts, own), facts);
}

function refusalFor(records: RelayRecord[]): PosternError | undefined {
  const failed = records.find(({ result }) => result !== "relayed");
  if (!failed) return undefined;
  return new PosternError(
    "unavailable",
    failed.result === "unparsed"
      ? "This could not be read, and may belong to a direct number, of which nothing is stored."
      : "The receiver of a direct number did not take this. Send it again shortly.",
  );
}

/** Meta's retries are the only queue for what is relayed. */
async function takeSorted(
  services: Services,
  modes: Modes,
  post: SplitPost,
  { stored, relayed, doubted }: SortedParts,
): Promise<void> {
  const { source, body, parts } = post;
  if (stored.length > 0) {
    await storeParts(services, modes, post, stored);
  } else {
    await confirmModes(services, modes);
    await touchSources(services.hotSql, source.workspaceId, [source.id], services.clock.now());
  }
  if (relayed.size === 0 && doubted.size === 0) return;

  const records = await relay(services, body, parts, relayed);
  for (const { id } of doubted)
    records.push({ connectionId: id, fields: [], sizeBytes: body.length, result: "unparsed" });
  await recordRelays(services, records);
  const refusal = refusalFor(records);
  if (refusal) throw refusal;
}

export function takeParts(services: Services, modes: Modes, post: SplitPost, own: Part[]): Promise<void> {
  if (modes.directById.size + modes.clientsDirect.length === 0) return storeParts(services, modes, post, own);
  return takeSorted(services, modes, post, sortParts(modes, post.source.id, own));
}

/** It stays with the source's workspace, unless it could be about a direct number. */
export function takeUnparsed(services: Services, modes: Modes, post: SplitPost): Promise<void> {
  const direct = [...modes.directById.values(), ...modes.clientsDirect];
  const doubted = new Set(direct.filter(({ sourceId }) => sourceId === post.source.id));
  if (doubted.size > 0) return takeSorted(services, modes, post, { stored: [], relayed: new Map(), doubted });
  return store(services, modes, post, null, splitBody(post.body, post.receivedAt).facts);
}

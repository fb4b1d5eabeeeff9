import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { touchSources } from "@/lib/ingest/commit/group-commit";
import { recordRelays, type RelayRecord } from "@/lib/ingest/direct/record-relays";
import { cutBody, relay } from "@/lib/ingest/direct/relay";
import { sortParts } from "@/lib/ingest/direct/sort-parts";
import { confirmModes, type Modes } from "@/lib/ingest/modes/modes";
import type { IngestSource } from "@/lib/ingest/sources/ingest-sources";
import { splitBody, splitIntoParts } from "@/lib/whatsapp/split-body";
import { storePost, type MetaPost } from "./store-post";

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

/** Takes a POST in a workspace that has a direct number. Meta's retries are the only queue for what is relayed. */
export async function takeBesideDirect(
  services: Services,
  source: IngestSource,
  modes: Modes,
  { body, receivedAt }: MetaPost,
): Promise<void> {
  const parts = splitIntoParts(body, receivedAt) ?? [];
  const isUnparsed = parts.length === 0;
  const { stored, relayed, doubted } = sortParts(modes, source.id, parts);
  if (isUnparsed) {
    for (const number of modes.directById.values()) if (number.sourceId === source.id) doubted.add(number);
    if (doubted.size === 0)
      return storePost(services, source, modes, { receivedAt, raw: null, ...splitBody(body, receivedAt) });
  }

  if (stored.length > 0) {
    const raw = cutBody(body, parts, new Set(stored));
    await storePost(services, source, modes, {
      receivedAt,
      raw,
      facts: stored.flatMap(({ facts }) => facts),
    });
  } else {
    await confirmModes(services, source.workspaceId, modes);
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

import type { SqlRunner } from "@/lib/base/db/hot-sql";
import type { Services } from "@/lib/base/process/services";
import { modesChanged } from "@/lib/ingest/modes/modes";
import { countRepeats } from "./count-repeats";
import { insertEvents } from "./insert-events";
import { lockHead } from "./lock-head";
import { distinctFacts, planAppend, type Appended, type LogState } from "./plan-append";
import type { Post } from "./post";

export function wasAllowedBy({ modesVersion }: LogState, posts: Post[]): boolean {
  return posts.every((post) => (post.modesVersion ?? modesVersion) === modesVersion);
}

/** Within the caller's transaction, stores the facts that are new with their bodies and deliveries, and counts the rest. */
export async function appendToLog(
  services: Services,
  sql: SqlRunner,
  workspaceId: string,
  posts: Post[],
): Promise<Appended> {
  const candidates = distinctFacts(services, workspaceId, posts);
  const repeats = Object.fromEntries(
    [...candidates].filter(([, { times }]) => times > 1).map(([hash, { times }]) => [hash, times]),
  );

  const [[head], [found]] = await Promise.all([
    sql.run(lockHead, workspaceId),
    sql.run(countRepeats, workspaceId, `{${[...candidates.keys()].join()}}`, JSON.stringify(repeats)),
  ]);
  if (!head || !found) throw new Error("The workspace has no log.");
  const before = { ...head, lastSeq: Number(head.lastSeq), collectors: found.collectors };
  // Before any content is sent to the database: a number may have gone direct.
  if (!wasAllowedBy(before, posts)) throw modesChanged();
  const hadKnownFacts = found.known.length > 0;
  const erasedKeys = new Set(found.erased.flatMap((hash) => candidates.get(hash)?.fact.dedupeKey ?? []));
  for (const hash of found.known) candidates.delete(hash);
  if (candidates.size === 0)
    return { events: [], deliveries: [], endpointsWithWork: [], after: before, hadKnownFacts };

  const { appended, parameters } = planAppend(
    workspaceId,
    before,
    candidates,
    erasedKeys,
    services.clock.now(),
  );
  await sql.run(insertEvents, ...parameters);
  return { ...appended, hadKnownFacts };
}

import { hash as digest, randomUUID } from "node:crypto";
import type { FirstSeen } from "@/lib/connections/first-seen";
import { modesChanged } from "@/lib/connections/modes";
import { newId } from "@/lib/core/ids";
import { toEndpointTime } from "@/lib/endpoints/endpoint-clock";
import { mismatchOf } from "@/lib/endpoints/subscription";
import { storedIdentifiers } from "@/lib/events/envelope";
import { toStoredText } from "@/lib/events/stored-text";
import type { SqlRunner } from "@/lib/infra/db/hot-sql";
import { PackedBytes } from "@/lib/infra/db/packed-bytes";
import type { Services } from "@/lib/infra/services";
import type { Fact } from "@/lib/whatsapp/fact";
import { withoutFacts } from "@/lib/whatsapp/without-facts";
import { type Collector, countRepeats } from "./sql/count-repeats";
import { insertEvents, type NewBody, type NewEvent, packRoute, type Route } from "./sql/insert-events";
import { lockHead } from "./sql/lock-head";

/** Facts that arrived together. */
export interface Post {
  sourceId: string | null;
  receivedAt: Date;
  /** The envelopes' `raw`. It is stored only if one of the facts is new. */
  raw: Buffer | null;
  facts: Fact[];
  /** The version of the modes that allowed it to be stored. */
  modesVersion?: number;
  firstSeen?: FirstSeen[];
  sample?: { onlyEndpointId: string | null };
}

export interface Appended {
  events: NewEvent[];
  routes: Route[];
  /** To be woken once the transaction has committed. */
  endpointsWithWork: string[];
}

interface Candidate {
  post: Post;
  fact: Fact;
  times: number;
}

function distinctFacts({ vault }: Services, workspaceId: string, posts: Post[]): Map<string, Candidate> {
  // Half of a digest cannot be extended, so a secret prefix keys it as well as an HMAC would, and costs less.
  const prefix = vault.keyFor("dedupe keys").toString("hex") + workspaceId;
  const candidates = new Map<string, Candidate>();
  for (const post of posts) {
    for (const fact of post.facts) {
      const key = fact.isRaised ? randomUUID() : toStoredText(fact.dedupeKey);
      const hash = digest("sha256", prefix + key).slice(0, 32);
      const seen = candidates.get(hash);
      if (seen) seen.times++;
      else candidates.set(hash, { post, fact, times: 1 });
    }
  }
  return candidates;
}

function numberEvents(
  candidates: Map<string, Candidate>,
  erasedKeys: Set<string>,
  lastSeq: number,
  createdAt: Date,
  bytes: PackedBytes,
): { events: NewEvent[]; bodies: NewBody[] } {
  const bodies = new Map<Post, NewBody>();
  const events = [...candidates].map(([hash, { post, fact, times }], index): NewEvent => {
    const seq = lastSeq + index + 1;
    if (post.raw && !bodies.has(post)) {
      // Meta's retry of an erased fact can come in one POST with new ones.
      const hasErased = erasedKeys.size > 0 && post.facts.some(({ dedupeKey }) => erasedKeys.has(dedupeKey));
      const raw = hasErased ? withoutFacts(post.raw, post.receivedAt, erasedKeys) : post.raw;
      bodies.set(post, { seq, repeats: post.facts.length, ...bytes.add(raw) });
    }
    const body = bodies.get(post);
    if (body) body.repeats--;
    const id = newId("evt", createdAt);
    const { at, size } = bytes.add(Buffer.from(fact.data));
    // A spread followed by more fields takes many times as long in Node 20.
    return Object.assign(storedIdentifiers(fact, id), {
      at,
      size,
      id,
      seq,
      type: fact.type,
      hash,
      timesReceived: times,
      receivedAt: post.receivedAt.toISOString(),
      sourceId: post.sourceId,
      bodySeq: body?.seq ?? null,
      isTest: post.sample !== undefined,
      onlyEndpointId: post.sample?.onlyEndpointId ?? null,
    });
  });
  return { events, bodies: [...bodies.values()] };
}

function routeTo(endpoint: Collector, events: NewEvent[], createdAt: Date): Route {
  const stoppedAt = endpoint.stoppedAt === null ? null : new Date(endpoint.stoppedAt);
  const taken = events.filter((event) => mismatchOf(endpoint, event) === undefined);
  return {
    endpointId: endpoint.id,
    horizonFrom: toEndpointTime({ stoppedAt, stoppedMs: endpoint.stoppedMs }, createdAt),
    deliveryIds: taken.map(() => newId("dlv", createdAt)),
    seqs: taken.map(({ seq }) => seq),
  };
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
  // Before any content is sent to the database: a number may have gone direct.
  if (posts.some(({ modesVersion }) => modesVersion !== undefined && modesVersion !== head?.modesVersion))
    throw modesChanged();
  if (!head || !found) throw new Error("The workspace has no log.");
  const erasedKeys = new Set(found.erased.flatMap((hash) => candidates.get(hash)?.fact.dedupeKey ?? []));
  for (const hash of found.known) candidates.delete(hash);
  if (candidates.size === 0) return { events: [], routes: [], endpointsWithWork: [] };

  const now = services.clock.now();
  // Another process's clock may be ahead of this one, and time must not go backwards in the log.
  const createdAt = head.lastEventAt && head.lastEventAt > now ? head.lastEventAt : now;
  const lastSeq = Number(head.lastSeq);
  const bytes = new PackedBytes();
  const { events, bodies } = numberEvents(candidates, erasedKeys, lastSeq, createdAt, bytes);
  const routes = found.collectors.map((endpoint) => routeTo(endpoint, events, createdAt));
  await sql.run(
    insertEvents,
    workspaceId,
    createdAt,
    lastSeq + events.length,
    bytes.toBuffer(),
    JSON.stringify(bodies),
    JSON.stringify(events),
    JSON.stringify(routes.map(packRoute)),
    now,
    JSON.stringify(events.map(({ type }) => type)),
  );
  return {
    events,
    routes,
    endpointsWithWork: found.collectors
      .filter(({ isSending }, index) => isSending && routes[index]?.seqs.length)
      .map(({ id }) => id),
  };
}

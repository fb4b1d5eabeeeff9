import { hash as digest, randomUUID } from "node:crypto";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { toEndpointTime } from "@/lib/delivery/endpoints/endpoint-clock";
import { mismatchOf } from "@/lib/delivery/matching/subscription";
import { storedIdentifiers } from "@/lib/log/events/envelope";
import { toStoredText } from "@/lib/log/events/stored-text";
import type { Fact } from "@/lib/whatsapp/fact";
import { withoutFacts } from "@/lib/whatsapp/without-facts";
import type { Collector } from "./collectors";
import {
  packRows,
  type InsertParameters,
  type NewBody,
  type NewDelivery,
  type NewEvent,
} from "./insert-events";
import type { Post } from "./post";

/** All that an append depends on, apart from which facts are known. */
export interface LogState {
  lastSeq: number;
  lastEventAt: Date | null;
  modesVersion: number;
  /** A JSON list of `Collector`, as the database wrote it. */
  collectors: string;
}

export interface Appended {
  events: NewEvent[];
  deliveries: NewDelivery[];
  /** To be woken once the transaction has committed. */
  endpointsWithWork: string[];
  after: LogState;
  hadKnownFacts: boolean;
}

export interface Candidate {
  post: Post;
  fact: Fact;
  times: number;
}

export function distinctFacts(
  { vault }: Services,
  workspaceId: string,
  posts: Post[],
): Map<string, Candidate> {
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
): { events: NewEvent[]; bodies: NewBody[] } {
  const bodies = new Map<Post, NewBody>();
  const events = [...candidates].map(([hash, { post, fact, times }], index): NewEvent => {
    const seq = lastSeq + index + 1;
    if (post.raw && !bodies.has(post)) {
      // Meta's retry of an erased fact can come in one POST with new ones.
      const hasErased = erasedKeys.size > 0 && post.facts.some(({ dedupeKey }) => erasedKeys.has(dedupeKey));
      const raw = hasErased ? withoutFacts(post.raw, post.receivedAt, erasedKeys) : post.raw;
      bodies.set(post, { seq, repeats: post.facts.length, bytes: raw });
    }
    const body = bodies.get(post);
    if (body) body.repeats--;
    const id = newId("evt", createdAt);
    // A spread followed by more fields takes many times as long in Node 20.
    return Object.assign(storedIdentifiers(fact, id), {
      data: Buffer.from(fact.data),
      id,
      seq,
      type: fact.type,
      hash,
      timesReceived: times,
      receivedAt: post.receivedAt,
      sourceId: post.sourceId,
      bodySeq: body?.seq ?? null,
      isTest: post.sample !== undefined,
      onlyEndpointId: post.sample?.onlyEndpointId ?? null,
    });
  });
  return { events, bodies: [...bodies.values()] };
}

/** Event by event, so that most indexes grow only at their end. */
function route(collectors: Collector[], events: NewEvent[], createdAt: Date): NewDelivery[] {
  const routes = collectors.map((endpoint) => {
    const stoppedAt = endpoint.stoppedAt === null ? null : new Date(endpoint.stoppedAt);
    return { endpoint, horizonFrom: toEndpointTime({ stoppedAt, stoppedMs: endpoint.stoppedMs }, createdAt) };
  });
  const deliveries: NewDelivery[] = [];
  for (const event of events) {
    const { seq, type } = event;
    for (const { endpoint, horizonFrom } of routes) {
      if (mismatchOf(endpoint, event) === undefined)
        deliveries.push({ id: newId("dlv", createdAt), endpointId: endpoint.id, seq, type, horizonFrom });
    }
  }
  return deliveries;
}

/** Numbers and routes facts that are all new. */
export function planAppend(
  workspaceId: string,
  before: LogState,
  candidates: Map<string, Candidate>,
  erasedKeys: Set<string>,
  now: Date,
): { appended: Appended; parameters: InsertParameters } {
  // Another process's clock may be ahead of this one, and time must not go backwards in the log.
  const createdAt = before.lastEventAt && before.lastEventAt > now ? before.lastEventAt : now;
  const { events, bodies } = numberEvents(candidates, erasedKeys, before.lastSeq, createdAt);
  const collectors = JSON.parse(before.collectors) as Collector[];
  const deliveries = route(collectors, events, createdAt);
  const after = { ...before, lastSeq: before.lastSeq + events.length, lastEventAt: createdAt };
  const routedTo = new Set(deliveries.map(({ endpointId }) => endpointId));
  const endpointsWithWork = collectors
    .filter(({ id, isSending }) => isSending && routedTo.has(id))
    .map(({ id }) => id);
  return {
    appended: { events, deliveries, endpointsWithWork, after, hadKnownFacts: false },
    parameters: [workspaceId, createdAt, after.lastSeq, now, ...packRows(bodies, events, deliveries)],
  };
}

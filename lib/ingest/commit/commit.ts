import { Counter } from "@/lib/base/counting/counter";
import { sql, write, type SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { addingDeliveries, type NewDelivery } from "@/lib/delivery/backlog/add";
import { readCollectors, route } from "@/lib/delivery/matching/route";
import type { FirstSeen } from "@/lib/ingest/modes/first-seen";
import { modesChanged } from "@/lib/ingest/modes/modes";
import { growthOf } from "@/lib/log/follow/growth";
import { distinctFacts, findKnown, planAppend, type Arrival, type NewEvent } from "@/lib/log/store/append";
import { findLosses } from "@/lib/log/store/erased-messages";
import { lockHead } from "@/lib/log/store/head";
import type { Fact } from "@/lib/whatsapp/fact";

/** What one POST from Meta, one sample, or one step of Postern's own adds to the log. */
export interface Post extends Arrival {
  /** The version of the modes that allowed it to be stored. */
  modesVersion?: number;
  firstSeen?: FirstSeen[];
}

export interface Committed {
  events: NewEvent[];
  deliveries: NewDelivery[];
  /** Call it once the transaction has committed: it wakes the endpoints and the streams. */
  wake(): void;
}

/**
 * The one way into the log. Within the caller's transaction it stores the facts that are new, with their bodies and
 * a delivery for each endpoint that takes them, and counts the rest. Meta waits from here to the commit.
 */
export async function commitPosts(
  services: Services,
  db: SqlRunner,
  workspaceId: string,
  posts: Post[],
): Promise<Committed> {
  const candidates = distinctFacts(services.vault, workspaceId, posts);
  const [head, known, losses, collectors] = await Promise.all([
    lockHead(db, workspaceId),
    findKnown(db, workspaceId, candidates.keys()),
    findLosses(
      db,
      services.vault,
      workspaceId,
      posts.flatMap(({ facts }) => facts),
    ),
    readCollectors(db, workspaceId),
  ]);
  // Before any content is sent to the database: a number may have gone direct.
  if (posts.some(({ modesVersion = head.modesVersion }) => modesVersion !== head.modesVersion))
    throw modesChanged();

  const now = services.clock.now();
  const counter = new Counter(workspaceId);
  const { events, clauses } = planAppend({ workspaceId, head, candidates, known, losses, now }, counter);
  // Deliveries go by the clock, even while the log's own time is ahead of it.
  const deliveries = route(collectors, events, now);
  const added = addingDeliveries({ workspaceId, deliveries, createdAt: now, dueAt: now }, counter);
  await write(db, sql`WITH ${clauses}, ${added} ${counter.toSql()}`);

  const wake = (): void => {
    if (events.length > 0) growthOf(services).announce(workspaceId);
    const routedTo = new Set(deliveries.map(({ endpointId }) => endpointId));
    for (const { id: endpointId, isSending } of collectors)
      if (isSending && routedTo.has(endpointId))
        services.wakeups.wakeForNewEvents({ workspaceId, endpointId });
  };
  return { events, deliveries, wake };
}

/** Appends events of Postern's own, made by `raisedFact`. It is the last step of the caller's transaction. */
export async function raiseEvents(
  services: Services,
  db: SqlRunner,
  workspaceId: string,
  facts: Fact[],
): Promise<Committed> {
  if (facts.length === 0) return { events: [], deliveries: [], wake: () => undefined };
  return commitPosts(services, db, workspaceId, [
    { sourceId: null, receivedAt: services.clock.now(), raw: null, facts },
  ]);
}

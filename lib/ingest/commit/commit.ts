import type { ClientFile } from "@/lib/access/clients/client-files";
import { Counter } from "@/lib/base/counting/counter";
import { NOBODY } from "@/lib/base/counting/measures";
import { sql, write, type SqlRunner } from "@/lib/base/db/sql";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { addingDeliveries } from "@/lib/delivery/backlog/add";
import { readCollectors, route } from "@/lib/delivery/matching/route";
import type { FirstSeen } from "@/lib/ingest/modes/first-seen";
import { growthOf } from "@/lib/log/follow/growth";
import {
  appending,
  distinctFacts,
  findKnown,
  planAppend,
  type Arrival,
  type NewEvent,
} from "@/lib/log/store/append";
import { findLosses } from "@/lib/log/store/erased-messages";
import { lockHeads } from "@/lib/log/store/head";
import type { Fact } from "@/lib/whatsapp/fact";

/** What one POST from Meta, one sample, or one step of Postern's own adds to the log. */
export interface Post extends Arrival {
  /** The version of the modes that allowed it to be stored. */
  modesVersion?: number;
  firstSeen?: FirstSeen[];
  files?: ClientFile[];
}

export interface Committed {
  events: NewEvent[];
  deliveryIds(): string[];
  /** Call it once the transaction has committed: it wakes the endpoints and the streams. */
  wake(): void;
}

/**
 * The one way into the logs. Within the caller's transaction it stores the facts that are new, with their bodies and
 * a delivery for each endpoint that takes them, and counts the rest. Meta waits from here to the commit.
 *
 * A log is passed over if its posts were sorted under older modes, or with `skipBusy` if another holds its head.
 * `stored` names the others.
 */
export async function commitToLogs(
  services: Services,
  db: SqlRunner,
  postsByWorkspace: Map<string, Post[]>,
  { skipBusy = false } = {},
): Promise<Committed & { stored: Set<string> }> {
  const { vault, clock, wakeups } = services;
  const workspaceIds = [...postsByWorkspace.keys()];
  const logs = [...postsByWorkspace].map(([workspaceId, posts]) => ({
    workspaceId,
    posts,
    facts: posts.flatMap(({ facts }) => facts),
    candidates: distinctFacts(vault, workspaceId, posts),
  }));
  const [lockedHeads, known, losses, collectors] = await Promise.all([
    lockHeads(db, workspaceIds, { skipBusy }),
    findKnown(
      db,
      logs.flatMap(({ candidates }) => [...candidates.keys()]),
    ),
    findLosses(services, db, logs),
    readCollectors(db, workspaceIds),
  ]);

  const heads = new Map(lockedHeads.map((head) => [head.workspaceId, head]));
  const now = clock.now();
  const counter = new Counter(NOBODY);
  const planned = logs.flatMap(({ workspaceId, posts, candidates }) => {
    const head = heads.get(workspaceId);
    // Before any content is sent to the database: a number may have gone direct, or an account to a client.
    if (!head || posts.some(({ modesVersion = head.modesVersion }) => modesVersion !== head.modesVersion))
      return [];
    const append = planAppend(
      { head, candidates, known, losses: losses.get(workspaceId) ?? new Map(), now },
      counter.of(workspaceId),
    );
    // Deliveries go by the clock, even while the log's own time is ahead of it.
    const consignments = route(collectors.get(workspaceId) ?? [], append.events, now);
    return { workspaceId, append, firstSeq: head.lastSeq + 1, consignments };
  });
  const appended = appending(planned.map(({ append }) => append));
  const added = addingDeliveries(planned, now, counter);
  await write(db, sql`WITH ${appended}, ${added.clauses} ${counter.toSql()}`);

  const wake = (): void => {
    for (const { workspaceId, append, consignments } of planned) {
      const routedTo = new Set(consignments.map(({ endpointId }) => endpointId));
      if (append.events.length > 0) growthOf(services).announce(workspaceId);
      for (const { id: endpointId, isSending } of collectors.get(workspaceId) ?? [])
        if (isSending && routedTo.has(endpointId)) wakeups.wakeForNewEvents({ workspaceId, endpointId });
    }
  };
  const events = planned.flatMap(({ append }) => append.events);
  return {
    events,
    deliveryIds: added.ids,
    wake,
    stored: new Set(planned.map(({ workspaceId }) => workspaceId)),
  };
}

export async function commitPost(
  services: Services,
  db: SqlRunner,
  workspaceId: string,
  post: Post,
): Promise<Committed> {
  const committed = await commitToLogs(services, db, new Map([[workspaceId, [post]]]));
  if (committed.stored.size === 0) throw new PosternError("not_found", "This workspace no longer exists.");
  return committed;
}

/** Appends events of Postern's own, made by `raisedFact`. It is the last step of the caller's transaction. */
export async function raiseEvents(
  services: Services,
  db: SqlRunner,
  workspaceId: string,
  facts: Fact[],
): Promise<Committed> {
  if (facts.length === 0) return { events: [], deliveryIds: () => [], wake: () => undefined };
  return commitPost(services, db, workspaceId, {
    sourceId: null,
    receivedAt: services.clock.now(),
    raw: null,
    facts,
  });
}

import { Counter } from "@/lib/base/counting/counter";
import { Columns } from "@/lib/base/db/columns";
import { join, sql, write, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { ID_DIGITS, newIdStem } from "@/lib/base/ids";
import { readSeenAt } from "@/lib/base/time/trusted-time";
import { insertingBundles, membersOf, STRETCH_EVENTS, type Bundle } from "./bundles";
import { horizonStart, type EndpointClock } from "./endpoint-clock";
import { PRIORITY } from "./rows";

export interface NewDelivery {
  seq: number;
  type: string;
  /** The same for all of one type. */
  priority: number;
  /** Null unless order is asked for. */
  line: number | null;
}

/** What one endpoint gets. */
export interface Consignment {
  workspaceId: string;
  endpointId: string;
  /** When they were made, on the endpoint's clock. */
  horizonFrom: Date;
  /** In order of `seq`. */
  deliveries: NewDelivery[];
}

interface Terms {
  /** The time in their ids. */
  createdAt: Date;
  dueAt: Date;
  /** `id` is the bulk replay, and `leaseId` is given when the caller makes the first attempt itself. */
  replay: { id?: string; leaseId?: number } | null;
}

type Single = Omit<Consignment, "deliveries"> & NewDelivery & { id: string; isParked: boolean };

const SINGLES = new Columns<Single>({
  workspaceId: "uuid",
  id: "text",
  endpointId: "uuid",
  seq: "int8",
  type: "text",
  horizonFrom: "timestamptz",
  priority: "int8",
  line: "int8",
  isParked: "boolean",
});

/** Of several that join one line together, all but the first are parked, and it takes the best of their priorities. */
function lineUp(
  { workspaceId, endpointId, horizonFrom, deliveries }: Consignment,
  createdAt: Date,
): Single[] {
  const firsts = new Map<number, Single>();
  return deliveries.map(({ seq, type, priority, line }) => {
    const first = line === null ? undefined : firsts.get(line);
    const id = newIdStem("dlv", createdAt) + ID_DIGITS.charAt(0);
    const isParked = first !== undefined;
    const single = { workspaceId, id, endpointId, seq, type, horizonFrom, priority, line, isParked };
    if (first) first.priority = Math.min(first.priority, priority);
    else if (line !== null) firsts.set(line, single);
    return single;
  });
}

/** `firstSeq` is the commit's, so that the bundles of all its endpoints share their stretches. */
function bundleUp(
  { workspaceId, endpointId, horizonFrom, deliveries }: Consignment,
  firstSeq: number,
  now: Date,
): Bundle[] {
  const bundles: Bundle[] = [];
  const latestOfType = new Map<string, Bundle>();
  for (const { seq, type, priority } of deliveries) {
    const place = (seq - firstSeq) % STRETCH_EVENTS;
    const digit = ID_DIGITS.charAt(place);
    const latest = latestOfType.get(type);
    if (latest?.eventSeq === seq - place) {
      latest.members += digit;
      continue;
    }
    const bundle = {
      workspaceId,
      endpointId,
      deliveryId: newIdStem("dlv", now) + digit,
      eventSeq: seq - place,
      eventType: type,
      members: digit,
      priority,
      dueAt: now,
      horizonFrom,
      leaseId: null,
    };
    bundles.push(bundle);
    latestOfType.set(type, bundle);
  }
  return bundles;
}

function addingSingles(singles: Single[], { createdAt, dueAt, replay }: Terms): Sql {
  return sql`
    added AS ${SINGLES.of(singles)},
    new_deliveries AS (
      INSERT INTO deliveries (workspace_id, created_at, is_replay, replay_id, id, endpoint_id, event_seq, event_type)
      SELECT "workspaceId", ${createdAt}::timestamptz, ${replay !== null}::boolean, ${replay?.id ?? null}::text, id, "endpointId", seq, type
      FROM added
    ),
    new_backlog AS (
      INSERT INTO backlog (due_at, horizon_from, lease_id, delivery_id, endpoint_id, event_seq, priority, line)
      SELECT CASE WHEN NOT "isParked" THEN ${dueAt}::timestamptz END, CASE WHEN NOT "isParked" THEN "horizonFrom" END,
        ${replay?.leaseId ?? null}::bigint, id, "endpointId", seq, priority, line
      FROM added
    )`;
}

export interface Adding {
  /** For a WITH. */
  clauses: Sql;
  ids(): string[];
}

/** Puts a commit's deliveries in the backlog: in bundles, or singly where each has its place in a line. */
export function addingDeliveries(
  logs: { firstSeq: number; consignments: Consignment[] }[],
  now: Date,
  counter: Counter,
): Adding {
  const bundles: Bundle[] = [];
  const singles: Single[] = [];
  for (const { firstSeq, consignments } of logs) {
    for (const consignment of consignments) {
      const { workspaceId, endpointId, deliveries } = consignment;
      counter.of(workspaceId).add(endpointId, now.getTime(), "live:waiting", deliveries.length);
      if (deliveries[0]?.line === null) bundles.push(...bundleUp(consignment, firstSeq, now));
      else for (const single of lineUp(consignment, now)) singles.push(single);
    }
  }
  const clauses = [sql`new_bundles AS (${insertingBundles(bundles)})`];
  if (singles.length > 0) clauses.push(addingSingles(singles, { createdAt: now, dueAt: now, replay: null }));
  return {
    clauses: join(clauses),
    ids: () => [...bundles.flatMap(membersOf), ...singles].map(({ id }) => id),
  };
}

/** Starts a new chain of attempts for each event, and gives the deliveries' ids. */
export async function addReplays(
  db: SqlRunner,
  endpoint: EndpointClock & { id: string; workspaceId: string },
  events: { seq: number; type: string; line?: number | null }[],
  terms: Terms & { replay: object },
): Promise<string[]> {
  const { id: endpointId, workspaceId } = endpoint;
  const horizonFrom = horizonStart(endpoint, await readSeenAt(db), terms.createdAt);
  const deliveries = events.map(({ seq, type, line = null }) => ({
    seq,
    type,
    priority: PRIORITY.replay,
    line,
  }));
  const singles = lineUp({ workspaceId, endpointId, horizonFrom, deliveries }, terms.createdAt);
  const counter = new Counter(workspaceId);
  counter.add(endpointId, terms.createdAt.getTime(), "replay:waiting", singles.length);
  await write(db, sql`WITH ${addingSingles(singles, terms)} ${counter.toSql()}`);
  return singles.map(({ id }) => id);
}

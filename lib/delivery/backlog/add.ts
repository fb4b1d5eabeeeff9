import { Counter } from "@/lib/base/counting/counter";
import { Columns } from "@/lib/base/db/columns";
import { sql, write, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { newId } from "@/lib/base/ids";
import { toEndpointTime, type EndpointClock } from "./endpoint-clock";
import { PRIORITY } from "./rows";

export interface NewDelivery {
  workspaceId: string;
  id: string;
  endpointId: string;
  seq: number;
  type: string;
  /** When it was made, on the endpoint's clock. */
  horizonFrom: Date;
  priority: number;
  /** Null unless order is asked for. */
  line: number | null;
}

export interface Addition {
  /** Each workspace's in order of `seq`. */
  deliveries: NewDelivery[];
  /** The time in their ids. */
  createdAt: Date;
  dueAt: Date;
  /** For replays. `id` is the bulk replay, and `leaseId` is given when the caller makes the first attempt itself. */
  replay?: { id?: string; leaseId?: number };
}

const DELIVERIES = new Columns<NewDelivery & { isParked: boolean }>({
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
function lineUp(deliveries: NewDelivery[]): (NewDelivery & { isParked: boolean })[] {
  const firsts = new Map<number, NewDelivery>();
  return deliveries.map((delivery) => {
    const { workspaceId, id, endpointId, seq, type, horizonFrom, priority, line } = delivery;
    const first = line === null ? undefined : firsts.get(line);
    const entry = {
      workspaceId,
      id,
      endpointId,
      seq,
      type,
      horizonFrom,
      priority,
      line,
      isParked: first !== undefined,
    };
    if (first) first.priority = Math.min(first.priority, priority);
    else if (line !== null) firsts.set(line, entry);
    return entry;
  });
}

/** Clauses for a WITH, which record the deliveries and put them in the backlog. */
export function addingDeliveries({ deliveries, createdAt, dueAt, replay }: Addition, counter: Counter): Sql {
  const isReplay = replay !== undefined;
  const added = new Map<string, { workspaceId: string; amount: number }>();
  for (const { workspaceId, endpointId } of deliveries)
    added.set(endpointId, { workspaceId, amount: (added.get(endpointId)?.amount ?? 0) + 1 });
  for (const [endpointId, { workspaceId, amount }] of added)
    counter
      .of(workspaceId)
      .add(endpointId, createdAt.getTime(), isReplay ? "replay:waiting" : "live:waiting", amount);
  return sql`
    added AS ${DELIVERIES.of(lineUp(deliveries))},
    new_deliveries AS (
      INSERT INTO deliveries (workspace_id, created_at, is_replay, replay_id, id, endpoint_id, event_seq, event_type)
      SELECT "workspaceId", ${createdAt}::timestamptz, ${isReplay}::boolean, ${replay?.id ?? null}::text, id, "endpointId", seq, type
      FROM added
    ),
    new_backlog AS (
      INSERT INTO backlog (due_at, horizon_from, lease_id, delivery_id, endpoint_id, event_seq, priority, line)
      SELECT CASE WHEN NOT "isParked" THEN ${dueAt}::timestamptz END, CASE WHEN NOT "isParked" THEN "horizonFrom" END,
        ${replay?.leaseId ?? null}::bigint, id, "endpointId", seq, priority, line
      FROM added
    )`;
}

/** Starts a new chain of attempts for each event, and gives the deliveries' ids. */
export async function addReplays(
  db: SqlRunner,
  endpoint: EndpointClock & { id: string; workspaceId: string },
  events: { seq: number; type: string; line?: number | null }[],
  terms: Required<Pick<Addition, "createdAt" | "dueAt" | "replay">>,
): Promise<string[]> {
  const { id: endpointId, workspaceId } = endpoint;
  const horizonFrom = toEndpointTime(endpoint, terms.createdAt);
  const deliveries = events.map(({ seq, type, line = null }) => ({
    workspaceId,
    id: newId("dlv", terms.createdAt),
    endpointId,
    seq,
    type,
    horizonFrom,
    priority: PRIORITY.replay,
    line,
  }));
  const counter = new Counter(workspaceId);
  const added = addingDeliveries({ deliveries, ...terms }, counter);
  await write(db, sql`WITH ${added} ${counter.toSql()}`);
  return deliveries.map(({ id }) => id);
}

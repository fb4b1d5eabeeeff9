import { Counter } from "@/lib/base/counting/counter";
import { Columns } from "@/lib/base/db/columns";
import { sql, write, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { newId } from "@/lib/base/ids";
import { toEndpointTime, type EndpointClock } from "./endpoint-clock";

export interface NewDelivery {
  id: string;
  endpointId: string;
  seq: number;
  type: string;
  /** When it was made, on the endpoint's clock. */
  horizonFrom: Date;
}

export interface Addition {
  workspaceId: string;
  deliveries: NewDelivery[];
  /** The time in their ids. */
  createdAt: Date;
  dueAt: Date;
  /** For replays. `id` is the bulk replay, and `leaseId` is given when the caller makes the first attempt itself. */
  replay?: { id?: string; leaseId?: number };
}

const DELIVERIES = new Columns<NewDelivery>({
  id: "text",
  endpointId: "uuid",
  seq: "int8",
  type: "text",
  horizonFrom: "timestamptz",
});

/** Clauses for a WITH, which record the deliveries and put them in the backlog. */
export function addingDeliveries(
  { workspaceId, deliveries, createdAt, dueAt, replay }: Addition,
  counter: Counter,
): Sql {
  const isReplay = replay !== undefined;
  const added = new Map<string, number>();
  for (const { endpointId } of deliveries) added.set(endpointId, (added.get(endpointId) ?? 0) + 1);
  for (const [endpointId, amount] of added)
    counter.add(endpointId, createdAt.getTime(), isReplay ? "replay:waiting" : "live:waiting", amount);
  return sql`
    added AS ${DELIVERIES.of(deliveries)},
    new_deliveries AS (
      INSERT INTO deliveries (workspace_id, created_at, is_replay, replay_id, id, endpoint_id, event_seq, event_type)
      SELECT ${workspaceId}::uuid, ${createdAt}::timestamptz, ${isReplay}::boolean, ${replay?.id ?? null}::text, id, "endpointId", seq, type
      FROM added
    ),
    new_backlog AS (
      INSERT INTO backlog (due_at, is_replay, lease_id, delivery_id, endpoint_id, event_seq, horizon_from)
      SELECT ${dueAt}::timestamptz, ${isReplay}::boolean, ${replay?.leaseId ?? null}::bigint, id, "endpointId", seq, "horizonFrom"
      FROM added
    )`;
}

/** Starts a new chain of attempts for each event, and gives the deliveries' ids. */
export async function addReplays(
  db: SqlRunner,
  endpoint: EndpointClock & { id: string; workspaceId: string },
  events: { seq: number; type: string }[],
  terms: Required<Pick<Addition, "createdAt" | "dueAt" | "replay">>,
): Promise<string[]> {
  const { id: endpointId, workspaceId } = endpoint;
  const horizonFrom = toEndpointTime(endpoint, terms.createdAt);
  const deliveries = events.map(({ seq, type }) => ({
    id: newId("dlv", terms.createdAt),
    endpointId,
    seq,
    type,
    horizonFrom,
  }));
  const counter = new Counter(workspaceId);
  const added = addingDeliveries({ workspaceId, deliveries, ...terms }, counter);
  await write(db, sql`WITH ${added} ${counter.toSql()}`);
  return deliveries.map(({ id }) => id);
}

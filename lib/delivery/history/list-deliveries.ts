import { isSeen } from "@/lib/access/clients/parents-endpoints";
import type { Context } from "@/lib/access/context";
import { join, sql, type Sql } from "@/lib/base/db/sql";
import { idBoundAt } from "@/lib/base/ids";
import { toPage, type Page } from "@/lib/base/pages";
import {
  deliveriesOfEvents,
  deliveriesWithIds,
  newestBundled,
  newestUnfinished,
} from "@/lib/delivery/backlog/find";
import { typeCondition } from "@/lib/log/events/event-conditions";
import { labelsOf, type EventLabel } from "@/lib/log/store/read";
import { matchesEventType } from "@/lib/whatsapp/subscriptions";
import { RESOLUTION } from "./resolution";
import type { Delivery, DeliveryFilters, ListDeliveriesInput } from "./schemas";
import { showDeliveries } from "./show-deliveries";

/** A call looks at this many deliveries of each index that it walks, and then gives a cursor with what it has found. */
export const MAX_DELIVERIES_LOOKED_AT = 5000;

/** The indexes leave out the commonest values, which would double their size and are usually found at once. */
const COMMON_TYPES = ["message.status", "message.inbound"];

interface Search {
  /** The events that were asked for, if any were. */
  seqs: number[] | undefined;
  /** Conditions on `deliveries d` that an index serves. */
  narrowing: Sql[];
  /** All of the filters. */
  matches: Sql;
  /** The conditions on the id alone. */
  bounds: Sql;
  count: number;
}

interface Seen {
  id: string;
  matches: boolean;
  /** The walk that found it stopped here, so nothing older is known. */
  isEdge: boolean;
}

function allOf(conditions: (Sql | false | undefined)[]): Sql {
  return join([sql`TRUE`, ...conditions.filter((condition) => typeof condition === "object")], " AND ");
}

async function searchFor(
  { workspaceId, db, side }: Context,
  { limit, cursor, ...filters }: ListDeliveriesInput,
): Promise<Search> {
  const {
    endpoint_id,
    event_id,
    replay_id,
    status,
    event_type,
    http_status,
    is_replay,
    resolution,
    from,
    to,
  } = filters;
  const events =
    event_id &&
    (await db.$queryRaw<
      EventLabel[]
    >`SELECT seq FROM ${labelsOf(workspaceId)} e WHERE id IN (${join(event_id)})`);
  const conditions: [condition: Sql | false | undefined, isIndexed: boolean | undefined][] = [
    [replay_id && sql`d.replay_id IN (${join(replay_id)})`, true],
    [
      event_type && typeCondition(sql`d.event_type`, event_type),
      !COMMON_TYPES.some((type) => matchesEventType(event_type ?? [], type)),
    ],
    [http_status && sql`d.last_http_status IN (${join(http_status)})`, !http_status?.includes(200)],
    [is_replay !== undefined && sql`d.is_replay = ${is_replay}`, is_replay],
    [endpoint_id && sql`d.endpoint_id IN (${join(endpoint_id)})`, false],
    [resolution && sql`d.status = 'dead'`, true],
    [resolution && sql`${RESOLUTION} IN (${join(resolution)})`, false],
    [isSeen({ side }, sql`d.endpoint_id`), false],
    [status && sql`d.status IN (${join(status)})`, false],
  ];
  return {
    seqs: events && events.map(({ seq }) => Number(seq)),
    narrowing: conditions.flatMap(([condition, isIndexed]) => (condition && isIndexed ? condition : [])),
    matches: allOf(conditions.map(([condition]) => condition)),
    bounds: allOf([
      cursor !== undefined && sql`id < ${cursor}`,
      from && sql`id >= ${idBoundAt("dlv", from)}`,
      to && sql`id < ${idBoundAt("dlv", to)}`,
    ]),
    count: limit + 1,
  };
}

/** Reads `newestFirst` only until it has given enough matches, or as many rows as a call may look at. */
function walk(newestFirst: Sql, { matches, count }: Search): Sql {
  return sql`(
    SELECT * FROM (
      SELECT id, (${matches}) IS TRUE AS matches, row_number() OVER (ROWS UNBOUNDED PRECEDING) = ${MAX_DELIVERIES_LOOKED_AT} AS "isEdge"
      FROM (${newestFirst} LIMIT ${MAX_DELIVERIES_LOOKED_AT}) d
    ) seen WHERE matches OR "isEdge" LIMIT ${count})`;
}

/** Pending deliveries are found through the backlog: `deliveries` lacks those in bundles, and most of its indexes the rest. */
async function walksFor(
  { db, workspaceId }: Context,
  { endpoint_id, status, http_status, replay_id, is_replay, resolution }: DeliveryFilters,
  search: Search,
): Promise<Sql[]> {
  const { seqs, narrowing, bounds } = search;
  const newestOf = (source: Sql, conditions: (Sql | undefined)[]): Sql =>
    walk(sql`SELECT * FROM ${source} d WHERE ${allOf([...conditions, bounds])} ORDER BY id DESC`, search);
  const among = (...conditions: (Sql | undefined)[]): Sql =>
    newestOf(sql`deliveries`, [sql`workspace_id = ${workspaceId}::uuid`, ...conditions]);
  if (seqs) return [newestOf(deliveriesOfEvents(workspaceId, seqs), narrowing)];

  const reach = { bounds, limit: MAX_DELIVERIES_LOOKED_AT };
  const mayBePending = status?.includes("pending") !== false && !http_status && !resolution;
  if (narrowing.length > 0 || !(endpoint_id ?? status)) {
    const mayBeBundled = mayBePending && !replay_id && !is_replay;
    const bundled = walk(newestBundled(workspaceId, allOf(narrowing), reach), search);
    return mayBeBundled ? [among(...narrowing), bundled] : [among(...narrowing)];
  }

  const ended = status?.filter((each) => each !== "pending");
  const ofEndpoints = endpoint_id && sql`endpoint_id IN (${join(endpoint_id)}) AND status <> 'pending'`;
  const isRare = ended && !ended.includes("succeeded");
  const walks = isRare
    ? ended.map((each) => among(sql`status = ${each}`, ofEndpoints))
    : [among(ofEndpoints)];
  if (!mayBePending) return walks;

  const endpoints = await db.endpoint.findMany({
    where: { workspaceId, id: endpoint_id && { in: endpoint_id } },
    select: { id: true },
  });
  // A deleted endpoint's deliveries are pending until its task has cancelled them.
  const deleted = await db.task.findMany({
    where: {
      workspaceId,
      kind: "delete_endpoint",
      finishedAt: null,
      subjectId: endpoint_id && { in: endpoint_id },
    },
  });
  const ids = [...endpoints.map(({ id }) => id), ...deleted.map(({ subjectId }) => subjectId)];
  const unfinished = newestUnfinished(workspaceId, sql`endpoint`, reach);
  const pending = walk(unfinished, { ...search, matches: sql`d.status = 'pending' AND ${search.matches}` });
  return [...walks, sql`(SELECT seen.* FROM unnest(${ids}::uuid[]) endpoint, LATERAL ${pending} seen)`];
}

/** Newest first. Where few deliveries match, a page can be short or empty and still have a `next_cursor`. */
export async function listDeliveries(context: Context, input: ListDeliveriesInput): Promise<Page<Delivery>> {
  const search = await searchFor(context, input);
  const walks = await walksFor(context, input, search);
  if (walks.length === 0) return { data: [], next_cursor: null };
  const seen = await context.db.$queryRaw<Seen[]>`
    SELECT id, bool_or(matches) AS matches, bool_or("isEdge") AS "isEdge" FROM (${join(walks, " UNION ALL ")}) walks
    GROUP BY id ORDER BY id DESC LIMIT ${search.count}`;
  const edge = seen.find(({ isEdge }) => isEdge);
  const ids = seen.filter(({ id, matches }) => matches && id >= (edge?.id ?? "")).map(({ id }) => id);
  const { data, next_cursor } = toPage(ids, input.limit, (id) => id);
  return {
    // The filters again, since a delivery may have moved on between the two statements.
    data: await showDeliveries(
      context,
      sql`(SELECT * FROM ${deliveriesWithIds(context.workspaceId, data)} d WHERE (${search.matches}) IS TRUE)`,
      input.limit,
    ),
    next_cursor: next_cursor ?? edge?.id ?? null,
  };
}

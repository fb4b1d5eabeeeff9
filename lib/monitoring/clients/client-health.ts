import { showClient, WITH_ACCOUNTS } from "@/lib/access/clients/read-clients";
import type { Context } from "@/lib/access/context";
import { after, MINUTE } from "@/lib/base/clock";
import { sql, type Sql } from "@/lib/base/db/sql";
import { idBoundAt } from "@/lib/base/ids";
import { isoOrNull } from "@/lib/base/output";
import { oldestUnfinishedOf } from "@/lib/delivery/backlog/measure";
import {
  CLIENT_HEALTHS,
  type ClientHealth,
  type ClientHealthPage,
  type ListClientHealthInput,
} from "./schemas";

const BEHIND_AFTER_MS = MINUTE;

interface Outstanding {
  endpointId: string;
  backlog: number;
  dead: number;
}

interface Ranked extends Pick<ClientHealthPage, "total" | "unhealthy"> {
  id: string;
  /** Its place in `CLIENT_HEALTHS`. */
  rank: number;
  endpoints: Outstanding[] | null;
}

function matching(parentId: string, search: string | undefined): Sql {
  if (search === undefined) return sql`TRUE`;
  return sql`(strpos(lower(name), lower(${search})) > 0 OR lower(${search}) IN (w.id::text, lower(external_id))
    OR w.id = (SELECT workspace_id FROM client_accounts WHERE parent_id = ${parentId}::uuid AND waba_id = ${search}))`;
}

/** It reads only the endpoints that have something outstanding, through the index of such tallies. */
function rankClients(
  { db, clock, workspaceId }: Context,
  { search, endpoint_id: originalId, limit }: ListClientHealthInput,
  offset: number,
): Promise<Ranked[]> {
  const lateFrom = idBoundAt("dlv", after(clock.now(), -BEHIND_AFTER_MS));
  return db.$queryRaw`
    WITH outstanding AS (
      SELECT workspace_id, endpoint_id,
        coalesce(sum(amount) FILTER (WHERE measure = 'unresolved'), 0) AS dead,
        coalesce(sum(amount) FILTER (WHERE measure <> 'unresolved'), 0) AS backlog
      FROM stat_tallies WHERE amount > 0 AND (measure = 'unresolved' OR measure = 'live:waiting' OR measure = 'replay:waiting')
      GROUP BY 1, 2
    ),
    troubles AS MATERIALIZED (
      SELECT o.workspace_id, sum(dead) AS dead, sum(backlog) AS backlog,
        json_agg(json_build_object('endpointId', e.id, 'backlog', backlog, 'dead', dead)) AS endpoints,
        min(CASE
          WHEN dead > 0 THEN 0
          WHEN e.consecutive_failures > 0 OR e.status = 'pending_verification' THEN 1
          WHEN ${oldestUnfinishedOf(sql`e.id`)} < ${lateFrom} THEN 2
          ELSE 3 END) AS rank
      FROM outstanding o, LATERAL (SELECT * FROM endpoints WHERE id = o.endpoint_id LIMIT 1) e
      WHERE ${originalId ? sql`e.original_id = ${originalId}::uuid` : sql`TRUE`} GROUP BY 1
    )
    SELECT w.id, coalesce(rank, 3) AS rank, endpoints,
      count(*) OVER ()::int AS total, count(*) FILTER (WHERE rank < 3) OVER ()::int AS unhealthy
    FROM workspaces w LEFT JOIN troubles ON workspace_id = w.id
    WHERE parent_id = ${workspaceId}::uuid AND deleted_at IS NULL AND ${matching(workspaceId, search)}
    ORDER BY 2, CASE WHEN rank < 3 THEN dead END DESC, CASE WHEN rank < 3 THEN backlog END DESC, lower(name), w.id
    LIMIT ${limit} OFFSET ${offset}`;
}

export async function listClientHealth(
  context: Context,
  input: ListClientHealthInput,
): Promise<ClientHealthPage> {
  const { limit, cursor, endpoint_id } = input;
  const offset = Number(cursor ?? 0);
  const ranked = await rankClients(context, input, offset);
  const rows = await context.db.workspace.findMany({
    where: { parentId: context.workspaceId, id: { in: ranked.map(({ id }) => id) } },
    include: {
      ...WITH_ACCOUNTS,
      logHead: true,
      endpoints: {
        where: { originalId: endpoint_id ?? { not: null } },
        select: { id: true, originalId: true, circuitOpenedAt: true },
      },
    },
  });
  const clients = new Map(rows.map((client) => [client.id, client]));

  const data = ranked.flatMap(({ id, rank, endpoints }): ClientHealth[] => {
    const client = clients.get(id);
    if (!client) return [];
    const sumOver = (onlyId?: string): Pick<Outstanding, "backlog" | "dead"> =>
      (endpoints ?? [])
        .filter(({ endpointId }) => endpointId === (onlyId ?? endpointId))
        .reduce((sum, { backlog, dead }) => ({ backlog: sum.backlog + backlog, dead: sum.dead + dead }), {
          backlog: 0,
          dead: 0,
        });
    return [
      {
        ...showClient(context.vault, client),
        ...sumOver(),
        health: CLIENT_HEALTHS[rank] ?? "healthy",
        last_event_at: isoOrNull(client.logHead?.lastEventAt),
        shared_endpoints: client.endpoints.map((copy) => ({
          id: copy.id,
          parent_endpoint_id: copy.originalId ?? "",
          circuit: copy.circuitOpenedAt ? "open" : "closed",
          ...sumOver(copy.id),
        })),
      },
    ];
  });
  const { total = 0, unhealthy = 0 } = ranked[0] ?? {};
  return { data, total, unhealthy, next_cursor: offset + limit < total ? String(offset + limit) : null };
}

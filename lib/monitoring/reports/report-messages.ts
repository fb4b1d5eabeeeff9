import type { Context } from "@/lib/access/context";
import { DAY } from "@/lib/base/clock";
import { empty, join, raw, sql, type Sql } from "@/lib/base/db/sql";
import { invalidField } from "@/lib/base/errors";
import { isoOrNull } from "@/lib/base/output";
import { csvLine } from "@/lib/data/exports/export-deliveries";
import { NO_TEMPLATE, PROGRESS } from "@/lib/inbox/usage/outcome";
import {
  FIGURES,
  UNKNOWN,
  type Figures,
  type Grouping,
  type MessageReport,
  type MessageReportQuery,
  type ReportRow,
} from "./schemas";

/** A bucket's key in each grouping. Filters compare with the same, so that any key can be filtered by. */
const KEYS: Record<Grouping, Sql> = {
  day: sql`to_char(day, 'YYYY-MM-DD')`,
  phone_number_id: sql`coalesce(phone_number_id, ${UNKNOWN})`,
  template: sql`nullif(coalesce(template, ${UNKNOWN}), ${NO_TEMPLATE})`,
  category: sql`coalesce(category, ${UNKNOWN})`,
  country: sql`coalesce(country, ${UNKNOWN})`,
  error_code: sql`CASE WHEN has_failed THEN coalesce(error_code, ${UNKNOWN}) END`,
  campaign: sql`campaign`,
  workspace: sql`workspace_id::text`,
};

const COUNTS_IN: Record<keyof Figures, Sql> = {
  sent: sql`progress >= ${PROGRESS.sent}`,
  delivered: sql`progress >= ${PROGRESS.delivered}`,
  read: sql`progress >= ${PROGRESS.read}`,
  failed: sql`has_failed`,
  billable: sql`progress >= ${PROGRESS.delivered} AND is_billable`,
};

const SUMS = join(
  FIGURES.map(
    (figure) => sql`coalesce(sum(messages) FILTER (WHERE ${COUNTS_IN[figure]}), 0)::float8 AS ${raw(figure)}`,
  ),
);
const TOTALS = raw(
  `json_build_object(${FIGURES.map((figure) => `'${figure}', sum(${figure}) OVER ()`).join()})`,
);
const NO_MESSAGES: Figures = { sent: 0, delivered: 0, read: 0, failed: 0, billable: 0 };

const ORDERS: Partial<Record<Grouping, Sql>> = { day: sql`key`, error_code: sql`failed DESC, key` };
const MOST_MESSAGES_FIRST = sql`sent + failed DESC, key`;

interface Period {
  from: Date | null;
  to: Date | null;
}

function periodOf({ from, to }: MessageReportQuery): Period {
  if (from && to && from >= to)
    throw invalidField(
      "to",
      "Use a time after from. The end is exclusive, so one day ends at the next day's date.",
    );
  return {
    from: from ? new Date(Math.floor(from.getTime() / DAY) * DAY) : null,
    to: to ? new Date(Math.ceil(to.getTime() / DAY) * DAY) : null,
  };
}

function bucketsOf(workspaceIds: string[], { from, to }: Period): Sql {
  const dayOf = (time: Date): Sql => sql`date '1970-01-01' + ${time.getTime() / DAY}::int`;
  return sql`
    usage_buckets WHERE workspace_id = ANY (${workspaceIds}::uuid[])
      ${from ? sql`AND day >= ${dayOf(from)}` : empty} ${to ? sql`AND day < ${dayOf(to)}` : empty}`;
}

/** Commas part the values of every filter, but they are also common in a campaign's name, which can be JSON. */
async function campaignsMeant({ db }: Context, buckets: Sql, given: string[]): Promise<string[]> {
  if (!given.some((value) => value.includes(","))) return given;
  const found = await db.$queryRaw<{ campaign: string }[]>`
    SELECT DISTINCT campaign FROM ${buckets} AND campaign = ANY (${given}::text[])`;
  const names = new Set(found.map(({ campaign }) => campaign));
  return given.flatMap((value) => (names.has(value) ? value : value.split(",").map((part) => part.trim())));
}

function keyIsAmong(key: Sql, values: string[] | undefined): Sql {
  return values ? sql`AND ${key} = ANY (${values}::text[])` : empty;
}

/** Adds up the buckets that messages were counted in, so its cost follows their variety and not their number. */
export async function reportMessages(context: Context, query: MessageReportQuery): Promise<MessageReport> {
  const { db, workspaceId } = context;
  const { group_by: grouping, include_clients: includesClients = grouping === "workspace", limit } = query;
  const period = periodOf(query);
  const family = await db.workspace.findMany({
    where: { OR: [{ id: workspaceId }, { parentId: workspaceId, deletedAt: null }] },
    select: { id: true, name: true },
  });
  const workspaceIds = includesClients ? family.map(({ id }) => id) : [workspaceId];
  const buckets = bucketsOf(workspaceIds, period);
  // Before the figures, so that they are never taken for complete when they were not.
  const counting = await db.task.count({
    where: { workspaceId: { in: workspaceIds }, kind: "count_usage", finishedAt: null },
  });
  const campaigns = query.campaign && (await campaignsMeant(context, buckets, query.campaign));
  const rows = await db.$queryRaw<(ReportRow & { total?: Figures })[]>`
    SELECT *, ${TOTALS} AS total FROM (
      SELECT ${KEYS[grouping]} AS key, ${SUMS} FROM ${buckets} AND messages > 0
        ${keyIsAmong(KEYS.phone_number_id, query.phone_number_id)}
        ${keyIsAmong(sql`lower(${KEYS.template})`, query.template)}
        ${keyIsAmong(KEYS.category, query.category)}
        ${keyIsAmong(sql`lower(${KEYS.country})`, query.country)}
        ${keyIsAmong(KEYS.campaign, campaigns)}
      GROUP BY 1
    ) grouped
    WHERE sent + failed > 0 ORDER BY ${ORDERS[grouping] ?? MOST_MESSAGES_FIRST} LIMIT ${limit ? limit + 1 : null}::int`;
  const names = new Map<string | null, string>(
    grouping === "workspace" ? family.map(({ id, name }) => [id, name]) : [],
  );
  return {
    data: rows.slice(0, limit).map(({ total: _, ...row }) => ({ ...row, name: names.get(row.key) })),
    total: rows[0]?.total ?? NO_MESSAGES,
    has_more: rows.length > (limit ?? Infinity),
    from: isoOrNull(period.from),
    to: isoOrNull(period.to),
    is_counting_history: counting > 0,
    client_count: family.length - 1,
  };
}

/** The report's rows as CSV. Programs may read the columns by position, so a new one goes at the end. */
export async function* reportMessagesAsCsv(
  context: Context,
  query: MessageReportQuery,
): AsyncGenerator<Uint8Array> {
  const { data } = await reportMessages(context, query);
  const columns = [
    "key",
    ...FIGURES,
    ...(query.group_by === "workspace" ? (["name"] as const) : []),
  ] as const;
  yield Buffer.from(
    [columns, ...data.map((row) => columns.map((column) => row[column]))].map(csvLine).join(""),
  );
}

import type { Context } from "@/lib/access/context";
import { join, sql, type Sql, type SqlRunner } from "@/lib/base/db/sql";
import { normalizeId } from "@/lib/base/input";
import { firstSeqAt } from "@/lib/log/store/head";
import { IS_HIDDEN } from "@/lib/log/store/read";
import { firstKeptSeq } from "@/lib/log/store/retention-window";
import { toStoredText } from "@/lib/log/store/stored-event";
import { phoneDigits } from "@/lib/whatsapp/phone-spellings";
import type { EventFilters } from "./schemas";

/** SQL for "the type in `column` matches one of these patterns". */
export function typeCondition(column: Sql, patterns: string[]): Sql {
  if (patterns.includes("*")) return sql`TRUE`;
  const conditions = patterns.map((pattern) => {
    if (!pattern.endsWith(".*")) return sql`${column} = ${pattern}`;
    // "/" is the character after ".", so this range is the family, and an index can serve it.
    const family = pattern.slice(0, -2);
    return sql`(${column} >= ${`${family}.`} AND ${column} < ${`${family}/`})`;
  });
  return sql`(${join(conditions, " OR ")})`;
}

/** The spellings to try for a phone number: as typed, and as Meta writes it. */
function phoneSpellings(typed: string): string[] {
  return [...new Set([typed, phoneDigits(typed)?.replace(/^00/, "") ?? typed])];
}

function isOneOf(column: Sql, values: string[]): Sql {
  return sql`${column} IN (${join(values.map(toStoredText))})`;
}

/** An expired or hidden event has no identifiers to be found by, even before they are erased. */
async function keptCondition(context: Context): Promise<Sql> {
  return sql`e.seq >= ${await firstKeptSeq(context)}::bigint AND NOT ${IS_HIDDEN}`;
}

/** The log knows nothing of deliveries, yet a search may name one. */
type FindDelivery = (
  db: SqlRunner,
  workspaceId: string,
  id: string,
) => Promise<{ eventSeq: number } | undefined>;

/** Each reading of the text is looked up on its own, so that a miss costs no scan. */
async function searchCondition(context: Context, text: string, findDelivery: FindDelivery): Promise<Sql> {
  const { db, workspaceId } = context;
  const id = normalizeId(text);
  if (id.startsWith("evt_")) return sql`e.id = ${id}`;
  if (id.startsWith("dlv_")) {
    const delivery = await findDelivery(db, workspaceId, id);
    return sql`e.seq = ${delivery?.eventSeq ?? 0}`;
  }
  const seq = /^(?:#|seq\s*)?(\d{1,15})$/i.exec(text)?.[1];
  const kept = await keptCondition(context);
  const readings = [
    ...[
      isOneOf(sql`e.wamid`, [text]),
      isOneOf(sql`e.user_id`, [text]),
      ...phoneSpellings(text).map((number) => isOneOf(sql`e.wa_id`, [number])),
    ].map((identifier) => sql`(${identifier} AND ${kept})`),
    ...(seq === undefined ? [] : [sql`e.seq = ${BigInt(seq)}`]),
  ];
  const probes = readings.map(
    (reading) =>
      sql`EXISTS (SELECT FROM events e WHERE e.workspace_id = ${workspaceId}::uuid AND ${reading})`,
  );
  const [row] = await db.$queryRaw<{ found: boolean[] }[]>`SELECT ARRAY[${join(probes)}] AS found`;
  const matching = readings.filter((_, index) => row?.found[index]);
  return matching.length > 0 ? sql`(${join(matching, " OR ")})` : sql`FALSE`;
}

/** The filters as SQL over `events e`, always within the workspace. */
export async function eventConditions(
  context: Context,
  filters: EventFilters,
  findDelivery: FindDelivery,
): Promise<Sql> {
  const { db, workspaceId } = context;
  const conditions = [
    sql`e.workspace_id = ${workspaceId}::uuid`,
    filters.type && typeCondition(sql`e.type`, filters.type),
    filters.phone_number_id && isOneOf(sql`e.phone_number_id`, filters.phone_number_id),
    filters.wamid && isOneOf(sql`e.wamid`, filters.wamid),
    filters.wa_id && isOneOf(sql`e.wa_id`, filters.wa_id.flatMap(phoneSpellings)),
    filters.user_id && isOneOf(sql`e.user_id`, filters.user_id),
    (filters.phone_number_id ?? filters.wamid ?? filters.wa_id ?? filters.user_id) &&
      (await keptCondition(context)),
    filters.from && sql`e.seq >= ${await firstSeqAt(db, workspaceId, filters.from)}::bigint`,
    filters.to && sql`e.seq < ${await firstSeqAt(db, workspaceId, filters.to)}::bigint`,
    filters.q === undefined ? undefined : await searchCondition(context, filters.q, findDelivery),
  ];
  return join(
    conditions.filter((condition) => condition !== undefined),
    " AND ",
  );
}

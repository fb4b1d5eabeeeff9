import { maySee } from "@/lib/access/clients/parents-endpoints";
import type { Context } from "@/lib/access/context";
import { addCounts, familyOf, middleOfBin, NOBODY, sumOf, type Counts } from "@/lib/base/counting/measures";
import { isSuccess } from "@/lib/base/http/attempt-errors";
import { BUCKETS, cover, roundDown, statsRange, type StatsRange } from "./buckets";
import type { DeliveryFigures, Ledger, Percentiles, Stats, StatsPoint, StatsQuery } from "./schemas";

function percentilesOf(bins: [bin: string, amount: number][]): Percentiles | null {
  const total = sumOf(bins);
  if (total === 0) return null;
  const ascending = bins.toSorted(([left], [right]) => Number(left) - Number(right));
  const at = (percent: number): number => {
    let seen = 0;
    return middleOfBin(
      Number(ascending.find(([, amount]) => (seen += amount) * 100 >= total * percent)?.[0]),
    );
  };
  return { p50: at(50), p95: at(95), p99: at(99) };
}

interface Row {
  endpointId: string;
  at: Date;
  counts: Counts;
}

/** One statement, so that a fold in between can neither hide a change nor show it twice. */
function readCounts({ db, workspaceId }: Context, range: StatsRange, endpointIds?: string[]): Promise<Row[]> {
  const widths = BUCKETS.map(({ widthMs }) => widthMs).filter((widthMs) => widthMs <= range.stepMs);
  const spans = cover(range, widths).map(({ from, to, widthMs }) => ({
    width_ms: widthMs,
    starts: new Date(from),
    ends: new Date(to),
  }));
  const only = endpointIds ? [NOBODY, ...endpointIds] : null;
  return db.$queryRaw`
    SELECT endpoint_id AS "endpointId", at, counts FROM (
      SELECT bucket.* FROM json_to_recordset(${JSON.stringify(spans)}::json) span(width_ms int, starts timestamptz, ends timestamptz),
      LATERAL (
        SELECT endpoint_id, starts_at AS at, counts FROM stat_buckets
        WHERE workspace_id = ${workspaceId}::uuid AND width_ms = span.width_ms AND starts_at >= span.starts AND starts_at < span.ends
        OFFSET 0
      ) bucket
      UNION ALL
      SELECT endpoint_id, date_bin('1 minute', at, 'epoch'), jsonb_build_object(measure, sum(amount)) FROM stat_deltas
      WHERE workspace_id = ${workspaceId}::uuid AND at >= ${new Date(range.from)} AND at < ${new Date(range.to)}
      GROUP BY 1, 2, measure
    ) counted
    WHERE ${only}::uuid[] IS NULL OR endpoint_id = ANY (${only}::uuid[])`;
}

function ledgerOf(counts: Counts, family: "live" | "replay"): Ledger {
  const states = familyOf(counts, family);
  return {
    deliveries: sumOf(states),
    succeeded: 0,
    waiting: 0,
    dead: 0,
    cancelled: 0,
    ...Object.fromEntries(states),
  };
}

function deliveryFiguresOf(counts: Counts): DeliveryFigures {
  const outcomes = familyOf(counts, "attempt");
  return {
    ...ledgerOf(counts, "live"),
    recovered: counts.recovered ?? 0,
    superseded: counts.superseded ?? 0,
    replays: ledgerOf(counts, "replay"),
    attempts: sumOf(outcomes),
    failed_attempts: sumOf(outcomes.filter(([outcome]) => !isSuccess(Number(outcome)))),
    attempts_by_outcome: Object.fromEntries(outcomes),
    latency_ms: percentilesOf(familyOf(counts, "latency")),
    response_ms: percentilesOf(familyOf(counts, "response")),
  };
}

function pointOf(from: number, to: number, counts: Counts = {}): StatsPoint {
  return {
    from: new Date(from).toISOString(),
    to: new Date(to).toISOString(),
    received: counts.received ?? 0,
    duplicates: counts.duplicates ?? 0,
    ...deliveryFiguresOf(counts),
  };
}

function sumBy<Key>(rows: Row[], keyOf: (row: Row) => Key): Map<Key, Counts> {
  const sums = new Map<Key, Counts>();
  for (const row of rows) sums.set(keyOf(row), addCounts(sums.get(keyOf(row)) ?? {}, row.counts));
  return sums;
}

export async function getStats(context: Context, query: StatsQuery): Promise<Stats> {
  const range = statsRange(query, context.clock.now());
  const { from, to, interval, stepMs } = range;
  const counted = await readCounts(context, range, query.endpoint_id);
  const rows = counted.filter(({ endpointId }) => maySee(context, endpointId));
  const byEndpoint = sumBy(rows, ({ endpointId }) => endpointId);
  const byStep = sumBy(rows, ({ at }) => roundDown(at.getTime(), stepMs));

  const series: StatsPoint[] = [];
  for (let start = roundDown(from, stepMs); start < to; start += stepMs)
    series.push(pointOf(Math.max(start, from), Math.min(start + stepMs, to), byStep.get(start)));

  return {
    ...pointOf(from, to, [...byEndpoint.values()].reduce(addCounts, {})),
    interval,
    endpoints: [...byEndpoint]
      .map(([id, counts]) => ({ endpoint_id: id, ...deliveryFiguresOf(counts) }))
      .filter(({ deliveries, replays, attempts }) => deliveries + replays.deliveries + attempts > 0)
      .sort((left, right) => left.endpoint_id.localeCompare(right.endpoint_id)),
    series,
  };
}

"use client";

import type { ReactNode } from "react";
import { withQuery, type QueryParams } from "@/components/api/urls";
import { Section } from "@/components/ui/card";
import { formatCount, formatDuration, formatNumber, formatPercent } from "@/components/ui/format";
import { useNavigate } from "@/components/ui/link";
import { QueryState } from "@/components/ui/states";
import { TimeSeriesChart } from "@/components/ui/time-series-chart";
import type { TimeSeries } from "@/components/ui/time-series-plot";
import type { Percentiles, Stats, StatsPoint } from "@/lib/monitoring/stats/schemas";
import { OUTCOMES } from "./outcomes";
import { PeriodHeading, useStats } from "./period";

interface Chart extends Pick<TimeSeries<StatsPoint>, "label" | "kind" | "series" | "formatValue"> {
  summary: string;
  emptyText?: string;
  /** The list that a click leads to. */
  path: string;
  filters?: (point: StatsPoint) => QueryParams;
}

function eventsChart({ received, duplicates }: Stats): Chart {
  return {
    label: "Events received",
    summary: `${formatNumber(received)} stored, ${formatCount(duplicates, "duplicate")} dropped`,
    kind: "bars",
    path: "/events",
    series: [
      { label: "New", tone: "accent", value: (point) => point.received },
      { label: "Duplicates", tone: "neutral", value: (point) => point.duplicates },
    ],
  };
}

function deliveriesChart({ deliveries }: Stats): Chart {
  return {
    label: "Deliveries",
    summary: `${formatNumber(deliveries)} in all, by what has become of them`,
    kind: "bars",
    path: "/deliveries",
    filters: () => ({ is_replay: false }),
    series: Object.values(OUTCOMES),
  };
}

function failuresOf({ attempts_by_outcome }: StatsPoint, outcomes: RegExp): number {
  return Object.entries(attempts_by_outcome).reduce(
    (sum, [outcome, count]) => sum + (outcomes.test(outcome) ? count : 0),
    0,
  );
}

function failuresChart({ attempts, failed_attempts: failed, attempts_by_outcome }: Stats): Chart {
  const [commonest] = Object.entries(attempts_by_outcome)
    .filter(([outcome]) => !outcome.startsWith("2"))
    .sort(([, left], [, right]) => right - left);
  return {
    label: "Failed attempts",
    summary: commonest
      ? `${formatPercent(failed / attempts)} of ${formatNumber(attempts)}, most often ${commonest[0].replaceAll("_", " ")}`
      : `None of ${formatNumber(attempts)}`,
    emptyText: "No attempt failed in this period",
    kind: "bars",
    path: "/deliveries",
    // Once they have all got through, a filter on failure would list nothing.
    filters: ({ waiting, dead }) => ({ status: waiting + dead > 0 ? "failed,dead" : undefined }),
    series: [
      { label: "5xx", tone: "danger", value: (point) => failuresOf(point, /^[5-9]/) },
      { label: "3xx and 4xx", tone: "warning", value: (point) => failuresOf(point, /^[134]/) },
      { label: "No answer", tone: "neutral", value: (point) => failuresOf(point, /^\D/) },
    ],
  };
}

function durationChart(label: string, span: string, stats: Stats, key: "latency_ms" | "response_ms"): Chart {
  const overall = stats[key];
  const at = (percentile: keyof Percentiles) => (point: StatsPoint) => point[key]?.[percentile] ?? null;
  return {
    label,
    summary: overall
      ? `${span}: median ${formatDuration(overall.p50)}, p95 ${formatDuration(overall.p95)}`
      : span,
    kind: "lines",
    path: "/deliveries",
    formatValue: formatDuration,
    series: [
      { label: "Median", tone: "accent", value: at("p50") },
      { label: "95th percentile", tone: "neutral", value: at("p95") },
    ],
  };
}

/** Of the whole workspace, or of one endpoint. */
export function StatsCharts({ stats, endpointId }: { stats: Stats; endpointId?: string }): ReactNode {
  const navigate = useNavigate();
  const shared = [
    deliveriesChart(stats),
    failuresChart(stats),
    durationChart("Delivery latency", "From stored to delivered", stats, "latency_ms"),
  ];
  const charts = endpointId
    ? [...shared, durationChart("Response time", "Of each attempt", stats, "response_ms")]
    : [eventsChart(stats), ...shared];
  return (
    <div className="grid gap-5 lg:grid-cols-2">
      {charts.map(({ summary, path, filters, ...chart }) => (
        <Section key={chart.label} title={chart.label} description={summary}>
          <TimeSeriesChart
            {...chart}
            className="h-36"
            points={stats.series}
            time={({ from }) => from}
            onSelect={(point) =>
              navigate(
                withQuery(path, {
                  endpoint_id: endpointId,
                  ...filters?.(point),
                  from: point.from,
                  to: point.to,
                }),
              )
            }
          />
        </Section>
      ))}
    </div>
  );
}

export function EndpointStats({ endpointId }: { endpointId: string }): ReactNode {
  const query = useStats(endpointId);
  return (
    <>
      <PeriodHeading />
      <QueryState query={query}>
        {(stats) => <StatsCharts stats={stats} endpointId={endpointId} />}
      </QueryState>
    </>
  );
}

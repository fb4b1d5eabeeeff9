"use client";

import type { ReactNode } from "react";
import { Section } from "@/components/ui/card";
import { formatNumber, formatPercent } from "@/components/ui/format";
import { Progress } from "@/components/ui/progress";
import { TimeSeriesChart } from "@/components/ui/time-series-chart";
import type { Tone } from "@/components/ui/tone";
import { DAY } from "@/lib/base/clock";
import type { Figures, ReportRow } from "@/lib/monitoring/reports/schemas";
import { addDays, formatDate } from "./days";
import type { UsageFilters } from "./use-usage";

export function shareOf(part: number, whole: number): string {
  return whole > 0 ? formatPercent(part / whole) : "–";
}

export function Funnel({ total: { sent, delivered, read, failed } }: { total: Figures }): ReactNode {
  const steps: [label: string, count: number, tone: Tone, hint: string][] = [
    ["Sent", sent, "neutral", "Passed on by Meta"],
    ["Delivered", delivered, "accent", `${shareOf(delivered, sent)} of sent`],
    ["Read", read, "success", `${shareOf(read, delivered)} of delivered`],
    ["Failed", failed, "danger", "Before or after being sent"],
  ];
  return (
    <Section
      title="From sent to read"
      description="A person who has turned read receipts off counts as delivered."
    >
      <ol className="space-y-3.5">
        {steps.map(([label, count, tone, hint]) => (
          <li key={label}>
            <p className="mb-1 flex items-baseline gap-2">
              <span className="font-medium">{label}</span>
              <span className="text-xs text-muted">{hint}</span>
              <span className="ml-auto text-lg font-semibold tracking-tight tabular-nums">
                {formatNumber(count)}
              </span>
            </p>
            <Progress
              label={label}
              value={count}
              max={Math.max(sent, failed)}
              tone={tone}
              className="h-2.5"
            />
          </li>
        ))}
      </ol>
    </Section>
  );
}

const MAX_BARS = 400;

interface Day {
  date: string;
  figures: Figures | undefined;
}

/** Every day of the period, those with no messages too. Of a long one, the latest. */
function daysOf(rows: ReportRow[], { scope, today }: UsageFilters): Day[] {
  const byDate = new Map(rows.map((row) => [row.key, row]));
  const first = scope.from ?? rows[0]?.key ?? today;
  const newest = rows.at(-1)?.key ?? today;
  const last = scope.to ? addDays(scope.to, -1) : newest > today ? newest : today;
  const length = Math.min((Date.parse(last) - Date.parse(first)) / DAY + 1, MAX_BARS);
  return Array.from({ length }, (_, index) => addDays(last, index + 1 - length)).map((date) => ({
    date,
    figures: byDate.get(date),
  }));
}

const ofDay =
  (count: (figures: Figures) => number) =>
  ({ figures }: Day): number =>
    figures ? count(figures) : 0;

export function DailyChart({ rows, filters }: { rows: ReportRow[]; filters: UsageFilters }): ReactNode {
  return (
    <Section title="By day" description="Each message is on the UTC day that it was sent.">
      <TimeSeriesChart
        label="Messages by day"
        kind="bars"
        className="h-48"
        points={daysOf(rows, filters)}
        // The axis is in the viewer's zone, where this is the same date.
        time={({ date }) => new Date(`${date}T00:00`).toISOString()}
        name={({ date }) => formatDate(date)}
        series={[
          { label: "Read", tone: "success", value: ofDay(({ read }) => read) },
          { label: "Delivered, not read", tone: "accent", value: ofDay((day) => day.delivered - day.read) },
          { label: "Sent, not delivered", tone: "neutral", value: ofDay((day) => day.sent - day.delivered) },
        ]}
        emptyText="No message was sent in this period"
        onSelect={({ date }) => filters.setDays({ from: date, to: addDays(date, 1) })}
      />
    </Section>
  );
}

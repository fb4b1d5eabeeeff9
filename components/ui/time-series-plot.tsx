"use client";

import { useEffect, useRef, type ReactNode, type RefObject } from "react";
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import { DAY, HOUR, MINUTE } from "@/lib/base/clock";
import { formatCompact, formatNumber, formatTime, type TimeStyle } from "./format";
import { toneFill, type Tone } from "./tone";

interface Series<Point> {
  label: string;
  tone: Tone;
  /** Null leaves a gap in a line. */
  value: (point: Point) => number | null;
}

export interface TimeSeries<Point> {
  label: string;
  kind: "bars" | "lines";
  /** One for each bucket, oldest first, with the empty buckets included. */
  points: readonly Point[];
  /** The ISO time at which a point's bucket starts. */
  time: (point: Point) => string;
  /** Names a bucket in the tooltip, in place of its time. */
  name?: (point: Point) => string;
  series: readonly Series<Point>[];
  formatValue?: (value: number) => string;
  /** Called on a click, or on Enter once the arrow keys have picked a bucket. */
  onSelect?: (point: Point) => void;
}

const SPACINGS = [10 * MINUTE, HOUR, 4 * HOUR, DAY, 5 * DAY];
const MOST_TICKS = 8;

/** The buckets that start a round stretch of the viewer's time, such as an hour or a day. */
function timeTicks(starts: string[]): { ticks: string[]; style: TimeStyle } {
  const local = starts.map((start) => Date.parse(start) - new Date(start).getTimezoneOffset() * MINUTE);
  const span = (local.at(-1) ?? 0) - (local[0] ?? 0);
  const spacing = SPACINGS.find((length) => span / length <= MOST_TICKS) ?? 30 * DAY;
  const stretches = local.map((time) => Math.floor(time / spacing));
  return {
    ticks: starts.filter((_, index) => index > 0 && stretches[index] !== stretches[index - 1]),
    style: spacing < DAY ? "clock" : "day",
  };
}

const AXIS = { tickLine: false, tick: { fill: "var(--muted)", fontSize: 11 } };

export function TimeSeriesPlot<Point>(chart: TimeSeries<Point>): ReactNode {
  const { label, kind, points, time, series, formatValue, onSelect } = chart;
  const active = useRef<Point>(undefined);
  const rows = points.map((point) => ({
    time: time(point),
    ...Object.fromEntries(series.map(({ value }, index) => [`series${index}`, value(point)])),
  }));
  const { ticks, style } = timeTicks(points.map(time));
  const pointAt = (start: unknown): Point | undefined => points.find((point) => time(point) === start);
  const select = (point: Point | undefined): void => {
    if (point) onSelect?.(point);
  };

  return (
    <div
      className="h-full tabular-nums [&_:focus:not(:focus-visible)]:outline-none"
      onKeyDownCapture={(event) => event.key === "Enter" && select(active.current)}
    >
      <ComposedChart
        responsive
        data={rows}
        aria-label={`${label}. The arrow keys step through time.`}
        margin={{ top: 6, right: 16, bottom: 0, left: 0 }}
        barCategoryGap="14%"
        style={{ width: "100%", height: "100%", cursor: onSelect && "pointer" }}
        // A tap moves and clicks at once, and a throttled move would come too late to name the bucket.
        throttledEvents={[]}
        onClick={({ activeLabel }) => select(pointAt(activeLabel))}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis
          {...AXIS}
          dataKey="time"
          height={22}
          ticks={ticks}
          interval="equidistantPreserveStart"
          minTickGap={8}
          stroke="var(--line-strong)"
          tickFormatter={(start: string) => formatTime(start, style)}
        />
        <YAxis
          {...AXIS}
          width="auto"
          axisLine={false}
          tickCount={4}
          allowDecimals={kind === "lines"}
          // A no-break space keeps Recharts from wrapping "120 ms".
          tickFormatter={(value: number) => (formatValue ?? formatCompact)(value).replaceAll(" ", "\u00a0")}
        />
        <Tooltip
          isAnimationActive={false}
          filterNull={false}
          cursor={{ stroke: "var(--control)", strokeDasharray: "3 3" }}
          content={(tip) => (
            <Readout chart={chart} point={tip.active ? pointAt(tip.label) : undefined} activeRef={active} />
          )}
        />
        {series.map(({ label: name, tone }, index) =>
          kind === "bars" ? (
            <Bar
              key={name}
              dataKey={`series${index}`}
              stackId="all"
              fill={toneFill(tone)}
              maxBarSize={28}
              isAnimationActive={false}
            />
          ) : (
            <Line
              key={name}
              dataKey={`series${index}`}
              stroke={toneFill(tone)}
              strokeWidth={1.5}
              // Without dots, a bucket between two gaps would not show at all.
              dot={{ r: 2, strokeWidth: 0, fill: toneFill(tone) }}
              activeDot={{ r: 3.5, stroke: "var(--surface)" }}
              isAnimationActive={false}
            />
          ),
        )}
      </ComposedChart>
    </div>
  );
}

interface ReadoutProps<Point> {
  chart: TimeSeries<Point>;
  point: Point | undefined;
  /** Recharts tells only its tooltip which bucket the keyboard is on. */
  activeRef: RefObject<Point | undefined>;
}

function Readout<Point>({ chart, point, activeRef }: ReadoutProps<Point>): ReactNode {
  useEffect(() => {
    activeRef.current = point;
  }, [activeRef, point]);
  if (!point) return null;

  const start = chart.time(point);
  return (
    <div role="status" className="floating min-w-44 space-y-1 px-2.5 py-2 text-xs">
      <p className="flex justify-between gap-3 font-medium">
        {chart.name?.(point) ?? (
          <>
            {formatTime(start, "minute")}
            <span className="font-normal text-muted">{formatTime(start, "clock", "UTC")} UTC</span>
          </>
        )}
      </p>
      {chart.series.map(({ label, tone, value }) => {
        const amount = value(point);
        return (
          <p key={label} className="flex items-center gap-1.5">
            <span className="size-2 rounded-[2px]" style={{ background: toneFill(tone) }} />
            <span className="mr-auto pr-3 text-muted">{label}</span>
            {amount === null ? "none" : (chart.formatValue ?? formatNumber)(amount)}
          </p>
        );
      })}
    </div>
  );
}

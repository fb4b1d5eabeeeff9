"use client";

import { lazy, Suspense, type ReactNode } from "react";
import { cn } from "./cn";
import { Skeleton } from "./states";
import type { TimeSeries, TimeSeriesPlot } from "./time-series-plot";
import { toneFill } from "./tone";

// Recharts is the console's largest library, so the page shows first and the plot follows.
const Plot = lazy(async () => ({
  default: (await import("./time-series-plot")).TimeSeriesPlot,
})) as typeof TimeSeriesPlot;

type TimeSeriesChartProps<Point> = TimeSeries<Point> & {
  emptyText?: string;
  /** Sets the height, as in `h-56`. */
  className?: string;
};

export function TimeSeriesChart<Point>({
  emptyText = "Nothing in this period",
  className,
  ...chart
}: TimeSeriesChartProps<Point>): ReactNode {
  const hasData = chart.points.some((point) =>
    chart.series.some(({ value }) => (chart.kind === "bars" ? value(point) : value(point) !== null)),
  );
  return (
    <figure aria-label={chart.label} className="min-w-0">
      <div className={cn("h-44", className)}>
        {hasData ? (
          <Suspense fallback={<Skeleton className="h-full bg-sunken" />}>
            <Plot {...chart} />
          </Suspense>
        ) : (
          <p className="grid h-full place-items-center rounded-md border border-dashed text-muted">
            {emptyText}
          </p>
        )}
      </div>
      <figcaption className="mt-2 flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
        {chart.series.map(({ label, tone }) => (
          <span key={label} className="flex items-center gap-1.5">
            <span className="size-2 rounded-[2px]" style={{ background: toneFill(tone) }} />
            {label}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

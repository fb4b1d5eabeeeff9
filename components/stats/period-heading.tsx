"use client";

import type { ReactNode } from "react";
import { SegmentedControl } from "@/components/ui/segmented-control";
import { TIME_PRESETS } from "@/components/ui/url-filters";
import { PERIODS, usePeriod } from "./use-stats";

const OPTIONS = PERIODS.map((value) => ({ value, label: value }));

export function PeriodHeading(): ReactNode {
  const [period, setPeriod] = usePeriod();
  return (
    <div className="-mb-2 flex flex-wrap items-center justify-between gap-2 pt-1">
      <h2 className="text-base font-semibold">{TIME_PRESETS[period].label}</h2>
      <SegmentedControl label="Period" value={period} onChange={setPeriod} options={OPTIONS} />
    </div>
  );
}

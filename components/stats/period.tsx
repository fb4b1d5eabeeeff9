"use client";

import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { SegmentedControl } from "@/components/ui/segmented-control";
import { TIME_PRESETS, type TimePreset } from "@/components/ui/url-filters";
import type { Stats } from "@/lib/monitoring/stats/schemas";

const PERIODS = Object.keys(TIME_PRESETS) as TimePreset[];

function usePeriod(): [TimePreset, (period: TimePreset) => unknown] {
  return useQueryState("range", parseAsStringLiteral(PERIODS).withDefault("24h"));
}

/** For the period in the URL, which moves with the clock. */
export function useStats(endpointId?: string): UseQueryResult<Stats> {
  const [period] = usePeriod();
  return useQuery({
    queryKey: ["/v1/stats", { period, endpointId }],
    queryFn: ({ signal }) => {
      const from = new Date(Date.now() - TIME_PRESETS[period].length).toISOString();
      return api.get(
        "/v1/stats",
        { query: { from, endpoint_id: endpointId ? [endpointId] : null } },
        { signal },
      );
    },
    placeholderData: keepPreviousData,
    refetchInterval: 5000,
  });
}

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

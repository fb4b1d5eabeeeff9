import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { api } from "@/components/api/client";
import { TIME_PRESETS, type TimePreset } from "@/components/ui/url-filters";
import type { Stats } from "@/lib/monitoring/stats/schemas";

export const PERIODS = Object.keys(TIME_PRESETS) as TimePreset[];

export function usePeriod(): [TimePreset, (period: TimePreset) => unknown] {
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

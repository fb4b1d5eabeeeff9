"use client";

import type { ReactNode } from "react";
import { QueryState } from "@/components/ui/query-state";
import { PeriodHeading } from "./period-heading";
import { StatsCharts } from "./stats-charts";
import { useStats } from "./use-stats";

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

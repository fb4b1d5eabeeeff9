"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { useEndpoints } from "@/components/shared/endpoints";
import { Ledger } from "@/components/stats/ledger";
import { PeriodHeading, useStats } from "@/components/stats/period";
import { StatsCharts } from "@/components/stats/stats-charts";
import { PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/states";
import type { Situation } from "./concerns";
import { FirstRun } from "./first-run";
import { HealthCard } from "./health-card";
import { UnfinishedTasks } from "./unfinished-tasks";

const LIVE = { refetchInterval: 3000 };

function useSituation(): { data: Situation | undefined; error: Error | null; refetch: () => unknown } {
  const status = useApiQuery("/v1/status", {}, LIVE);
  const endpoints = useEndpoints({ ...LIVE, staleTime: 0 });
  const sources = useApiQuery("/v1/sources", { query: { limit: 200 } }, LIVE);
  const connections = useApiQuery("/v1/connections", { query: { limit: 200 } }, { refetchInterval: 30_000 });
  const tasks = useApiQuery(
    "/v1/tasks",
    { query: { unfinished: true, limit: 200 } },
    { ...LIVE, staleTime: 0 },
  );
  const alerts = useApiQuery(
    "/v1/alerts",
    { query: { status: ["open"], limit: 200 } },
    { ...LIVE, staleTime: 0 },
  );
  return {
    data: status.data &&
      endpoints.data &&
      sources.data &&
      connections.data &&
      tasks.data &&
      alerts.data && {
        alerts: alerts.data.data,
        connections: connections.data.data,
        status: status.data,
        endpoints: endpoints.data.data,
        sources: sources.data.data,
        tasks: tasks.data.data,
      },
    error:
      status.error ?? endpoints.error ?? sources.error ?? connections.error ?? tasks.error ?? alerts.error,
    refetch: () =>
      Promise.all([status, endpoints, sources, connections, tasks, alerts].map((query) => query.refetch())),
  };
}

export function OverviewPage(): ReactNode {
  const situationQuery = useSituation();
  const statsQuery = useStats();
  return (
    <>
      <PageHeader title="Overview" />
      <QueryState query={situationQuery}>
        {(situation) => (
          <>
            <HealthCard situation={situation} />
            <UnfinishedTasks tasks={situation.tasks} />
            <FirstRun situation={situation} />
            {situation.status.events_stored > 0 && (
              <>
                <PeriodHeading />
                <QueryState query={statsQuery}>
                  {(stats) => (
                    <>
                      <Ledger stats={stats} endpoints={situation.endpoints} />
                      <StatsCharts stats={stats} />
                    </>
                  )}
                </QueryState>
              </>
            )}
          </>
        )}
      </QueryState>
    </>
  );
}

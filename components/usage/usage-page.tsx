"use client";

import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { EmptyState, NoMatchState, QueryState } from "@/components/ui/states";
import { Failures } from "./failures";
import { DailyChart, Funnel } from "./funnel";
import { Billable, Breakdown, ExportFigures } from "./report-tables";
import { UsageFilterBar } from "./usage-filter-bar";
import { useReport, useUsageFilters, type UsageFilters } from "./use-usage";

export function UsagePage(): ReactNode {
  const filters = useUsageFilters();
  const query = useReport("day", filters.params);
  const hasClients = (query.data?.client_count ?? 0) > 0;
  return (
    <>
      <PageHeader
        title="Usage"
        description="What became of the messages that your numbers sent, through Postern or any other program."
        actions={<ExportFigures grouping="day" filters={filters} />}
      />
      <UsageFilterBar filters={filters} hasClients={hasClients} />
      <QueryState query={query}>
        {({ data, total, is_counting_history: isCounting }) => (
          <>
            {isCounting && (
              <Callout role="status" title="Older messages are still being counted">
                Postern is going through the events that it stored before the upgrade, newest first. The
                Overview shows how far it is.
              </Callout>
            )}
            {data.length === 0 ? (
              <Card>
                <NoMessages filters={filters} hasClients={hasClients} />
              </Card>
            ) : (
              <>
                <div className="grid gap-5 lg:grid-cols-2">
                  <Funnel total={total} />
                  <DailyChart rows={data} filters={filters} />
                </div>
                <Failures filters={filters} />
                <Billable filters={filters} total={total} />
                <Breakdown filters={filters} />
              </>
            )}
          </>
        )}
      </QueryState>
    </>
  );
}

function NoMessages({ filters, hasClients }: { filters: UsageFilters; hasClients: boolean }): ReactNode {
  if (filters.isSet) {
    return (
      <NoMatchState noun="messages" onClear={filters.clear}>
        None was sent in this period that fits all of the filters.
      </NoMatchState>
    );
  }
  return (
    <EmptyState
      icon={<ChartColumn />}
      title="No messages sent in the last 30 days"
      action={
        hasClients &&
        !filters.scope.include_clients && (
          <Button onClick={() => filters.set({ include_clients: true })}>
            Show the clients&apos; messages
          </Button>
        )
      }
    >
      A message counts here as soon as Meta reports on it. To follow a campaign, send its messages with one
      value in biz_opaque_callback_data.
    </EmptyState>
  );
}

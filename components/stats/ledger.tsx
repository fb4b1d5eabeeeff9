"use client";

import type { ReactNode } from "react";
import { withQuery } from "@/components/api/urls";
import { EndpointStatusBadge } from "@/components/shared/endpoint-condition";
import { EndpointName } from "@/components/shared/endpoints";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { DataTable, type Column } from "@/components/ui/data-table";
import { formatCount, formatDuration, formatNumber, formatPercent } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { ProportionBar } from "@/components/ui/progress";
import { Stat, StatRow } from "@/components/ui/stat";
import { TONE_TEXT } from "@/components/ui/tone";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { Stats } from "@/lib/monitoring/stats/schemas";
import { OUTCOMES, type Outcome } from "./outcomes";

type Row = Stats["endpoints"][number] & { endpoint: Endpoint | undefined };

const { delivered, waiting, dead, cancelled } = OUTCOMES;

function listOf({ filters }: Outcome, from: string, endpointId?: string): string {
  return withQuery("/deliveries", { endpoint_id: endpointId, ...filters, from });
}

function Totals({ stats }: { stats: Stats }): ReactNode {
  const { from, received, deliveries, recovered, superseded } = stats;
  const figure = (outcome: Outcome): { label: string; value: string; href: string } => ({
    label: outcome.label,
    value: formatNumber(outcome.value(stats)),
    href: listOf(outcome, from),
  });
  const share = deliveries > 0 ? formatPercent(delivered.value(stats) / deliveries) : undefined;
  const byReplay = recovered + superseded;
  return (
    <StatRow className="max-md:*:first:col-span-2">
      <Stat
        label="Received"
        value={formatNumber(received)}
        hint={`Routed as ${formatCount(deliveries, "delivery", "deliveries")}`}
        href={withQuery("/events", { from })}
      />
      <Stat
        {...figure(delivered)}
        hint={
          byReplay > 0
            ? `${share}, ${formatNumber(byReplay)} by replay`
            : share
              ? `${share} of deliveries`
              : "None yet"
        }
      />
      <Stat {...figure(waiting)} tone={stats.waiting > 0 ? "warning" : undefined} hint="Queued or retrying" />
      <Stat
        {...figure(dead)}
        tone={dead.value(stats) > 0 ? "danger" : undefined}
        hint={recovered > 0 ? `${formatNumber(recovered)} recovered by replay` : "Out of retries"}
      />
      <Stat {...figure(cancelled)} hint="Expired or deleted" />
    </StatRow>
  );
}

function columnsFrom(from: string): Column<Row>[] {
  const count = (outcome: Outcome): Column<Row> => ({
    header: outcome.label,
    align: "right",
    cell: (row) =>
      outcome.value(row) === 0 ? (
        <span className="text-muted">0</span>
      ) : (
        <Link
          href={listOf(outcome, from, row.endpoint_id)}
          className={cn(
            "rounded-sm hover:underline",
            outcome !== delivered && ["font-medium", TONE_TEXT[outcome.tone]],
          )}
        >
          {formatNumber(outcome.value(row))}
        </Link>
      ),
  });
  return [
    { header: "Endpoint", grow: true, cell: (row) => <EndpointName id={row.endpoint_id} linked /> },
    {
      header: "State",
      hideBelow: "md",
      cell: ({ endpoint }) => endpoint && <EndpointStatusBadge endpoint={endpoint} />,
    },
    {
      header: "Outcomes",
      hideBelow: "xl",
      cell: (row) => (
        <ProportionBar
          className="w-44"
          parts={Object.values(OUTCOMES).map((part) => ({ ...part, value: part.value(row) }))}
        />
      ),
    },
    { ...count(delivered), hideBelow: "sm" },
    count(waiting),
    count(dead),
    { ...count(cancelled), hideBelow: "lg" },
    {
      header: "Median latency",
      align: "right",
      hideBelow: "lg",
      cell: ({ latency_ms }) =>
        latency_ms ? formatDuration(latency_ms.p50) : <span className="text-muted">–</span>,
    },
  ];
}

/** What was received against what became of it, in all and for each endpoint. */
export function Ledger({ stats, endpoints }: { stats: Stats; endpoints: Endpoint[] }): ReactNode {
  const rows = stats.endpoints
    .map((row) => ({ ...row, endpoint: endpoints.find(({ id }) => id === row.endpoint_id) }))
    .sort((left, right) => dead.value(right) - dead.value(left) || right.deliveries - left.deliveries);
  return (
    <section aria-label="Ledger" className="space-y-3">
      <Totals stats={stats} />
      {rows.length > 0 && (
        <Card>
          <DataTable
            label="Deliveries by endpoint"
            columns={columnsFrom(stats.from)}
            rows={rows}
            rowId={(row) => row.endpoint_id}
          />
        </Card>
      )}
    </section>
  );
}

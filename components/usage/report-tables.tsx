"use client";

import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { apiUrl } from "@/components/api/urls";
import { ExportButton } from "@/components/shared/export-button";
import { Section } from "@/components/ui/card";
import { DataTable, type Column } from "@/components/ui/data-table";
import { formatCount, formatNumber } from "@/components/ui/format";
import { SegmentedControl } from "@/components/ui/segmented-control";
import { QueryState } from "@/components/ui/states";
import type { Figures, Grouping, ReportRow } from "@/lib/monitoring/reports/schemas";
import { shareOf } from "./funnel";
import { MAX_ROWS, useKeyNames, useReport, type Filter, type UsageFilters } from "./use-usage";

const HEADERS = {
  campaign: "Campaign",
  template: "Template",
  phone_number_id: "Number",
  workspace: "Client",
  category: "Category",
  country: "Country",
};

function countColumn(
  header: string,
  figure: keyof Figures,
  hideBelow?: Column<ReportRow>["hideBelow"],
): Column<ReportRow> {
  return {
    header,
    hideBelow,
    align: "right",
    cell: (row) => (
      <span className={row[figure] === 0 ? "text-muted" : undefined}>{formatNumber(row[figure])}</span>
    ),
  };
}

interface ReportTableProps {
  grouping: Filter | "workspace";
  filters: UsageFilters;
  columns: Column<ReportRow>[];
  order?: (left: ReportRow, right: ReportRow) => number;
}

/** A row for each key. Pressing one narrows the whole page to it. */
function ReportTable({ grouping, filters, columns, order }: ReportTableProps): ReactNode {
  const query = useReport(grouping, filters.params);
  const nameOf = useKeyNames();
  const keyCell = (row: ReportRow): ReactNode => {
    const { key } = row;
    const name = nameOf(grouping, row);
    if (key === null) return <span className="text-muted">{name}</span>;
    if (grouping === "workspace") return name;
    return (
      <button
        type="button"
        title={`Show only ${name}`}
        className="block max-w-full truncate rounded-sm text-accent -outline-offset-1 hover:underline"
        onClick={() => filters.set({ [grouping]: [key] })}
      >
        {name}
      </button>
    );
  };
  return (
    <QueryState query={query}>
      {({ data, has_more: hasMore }) => (
        <>
          <DataTable
            label={`Messages by ${HEADERS[grouping].toLowerCase()}`}
            columns={[{ header: HEADERS[grouping], grow: true, cell: keyCell }, ...columns]}
            rows={order ? data.toSorted(order) : data}
            rowId={({ key }) => JSON.stringify(key)}
          />
          {hasMore && (
            <p className="border-t px-4 py-2.5 text-xs text-muted">
              These are the {MAX_ROWS} with the most messages. The export has them all.
            </p>
          )}
        </>
      )}
    </QueryState>
  );
}

export function ExportFigures({
  grouping,
  filters,
}: {
  grouping: Grouping;
  filters: UsageFilters;
}): ReactNode {
  const query = { ...filters.params, group_by: grouping, format: "csv" } as const;
  return <ExportButton list="figures" href={apiUrl("/v1/reports/messages", { query })} />;
}

const BILLABLE_COLUMNS = [countColumn("Delivered", "delivered"), countColumn("Billable", "billable")];

export function Billable({ filters, total }: { filters: UsageFilters; total: Figures }): ReactNode {
  const descriptions = {
    category: `${formatCount(total.billable, "message")} in all. Meta sends no prices, so these are counts.`,
    country: "By the recipient's number, as Meta's rates are.",
  };
  return (
    <div className="grid gap-5 lg:grid-cols-2">
      {(["category", "country"] as const).map((grouping) => (
        <Section
          key={grouping}
          flush
          title={`Billable by ${grouping}`}
          description={descriptions[grouping]}
          actions={<ExportFigures grouping={grouping} filters={filters} />}
        >
          <ReportTable
            grouping={grouping}
            filters={filters}
            columns={BILLABLE_COLUMNS}
            order={(left, right) => right.billable - left.billable}
          />
        </Section>
      ))}
    </div>
  );
}

const BREAKDOWNS = {
  campaign: "A campaign is what a message was sent with in biz_opaque_callback_data.",
  template: "Unknown is what another program sent, since Meta's statuses name no template.",
  phone_number_id: "A direct number's messages pass Postern by, and are not counted.",
  workspace: "Each client's messages, and this workspace's own.",
};
type BreakdownName = keyof typeof BREAKDOWNS;
const BREAKDOWN_NAMES = Object.keys(BREAKDOWNS) as BreakdownName[];

const FUNNEL_COLUMNS: Column<ReportRow>[] = [
  countColumn("Sent", "sent"),
  countColumn("Delivered", "delivered", "sm"),
  countColumn("Read", "read"),
  { header: "Read of sent", align: "right", hideBelow: "lg", cell: ({ read, sent }) => shareOf(read, sent) },
  countColumn("Failed", "failed"),
  countColumn("Billable", "billable", "md"),
];

export function Breakdown({ filters }: { filters: UsageFilters }): ReactNode {
  const [chosen, choose] = useQueryState("group_by", parseAsStringLiteral(BREAKDOWN_NAMES));
  const offered = BREAKDOWN_NAMES.filter((name) => name !== "workspace" || filters.scope.include_clients);
  const grouping = chosen && offered.includes(chosen) ? chosen : "campaign";
  return (
    <Section
      flush
      title={`By ${HEADERS[grouping].toLowerCase()}`}
      description={BREAKDOWNS[grouping]}
      actions={
        <>
          <SegmentedControl
            label="Group by"
            value={grouping}
            onChange={choose}
            options={offered.map((value) => ({ value, label: HEADERS[value] }))}
          />
          <ExportFigures grouping={grouping} filters={filters} />
        </>
      }
    >
      {/* The key keeps one grouping's rows from standing in for another's while that loads. */}
      <ReportTable key={grouping} grouping={grouping} filters={filters} columns={FUNNEL_COLUMNS} />
    </Section>
  );
}

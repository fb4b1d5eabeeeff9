"use client";

import { ScrollText } from "lucide-react";
import { useQueryStates } from "nuqs";
import { useState, type ReactNode } from "react";
import { useApiQuery, useCursorList } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { CopyId } from "@/components/ui/copy";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Dialog } from "@/components/ui/dialog";
import { FilterBar } from "@/components/ui/filter-bar";
import { ListCard } from "@/components/ui/list-card";
import { MultiSelectFilter } from "@/components/ui/multi-select-filter";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { TimeRangeFilter } from "@/components/ui/time-range-filter";
import { parseAsList, useTimeRange } from "@/components/ui/url-filters";
import type { AuditEntry } from "@/lib/access/audit/schemas";
import { AUDIT_FAMILIES, describeAction, detailsOf } from "./audit-words";

const FILTERS = { action: parseAsList, actor_id: parseAsList, target_id: parseAsList };

const COLUMNS: Column<AuditEntry>[] = [
  { header: "What", className: "font-medium", cell: describeAction },
  {
    header: "Details",
    grow: true,
    hideBelow: "sm",
    className: "text-muted",
    cell: (entry) =>
      detailsOf(entry)
        .map((detail) => detail.join(": "))
        .join(" · "),
  },
  {
    header: "Who",
    hideBelow: "md",
    className: "max-w-64 truncate",
    cell: (entry) => <Actor entry={entry} />,
  },
  { header: "When", align: "right", cell: ({ created_at }) => <Time value={created_at} /> },
];

export function AuditPage(): ReactNode {
  const [filters, setFilters] = useQueryStates(FILTERS);
  const range = useTimeRange();
  const list = useCursorList(
    "/v1/audit-log",
    { query: { ...filters, from: range.from, to: range.to } },
    { staleTime: 0 },
  );
  const members = useApiQuery("/v1/members", { query: { limit: 200 } }).data?.data ?? [];
  const [opened, setOpened] = useState<AuditEntry>();
  const isFiltered = range.isSet || Object.values(filters).some((values) => values.length > 0);
  function clear(): void {
    void setFilters(null);
    range.clear();
  }
  return (
    <>
      <FilterBar onClear={isFiltered ? clear : undefined}>
        <MultiSelectFilter
          label="What"
          options={AUDIT_FAMILIES}
          value={filters.action}
          onChange={(action) => setFilters({ action })}
        />
        <MultiSelectFilter
          label="Who"
          options={members.map(({ id, email }) => ({ value: id, label: email }))}
          value={filters.actor_id}
          onChange={(actor_id) => setFilters({ actor_id })}
        />
        <TimeRangeFilter range={range} />
      </FilterBar>
      <ListCard
        list={list}
        empty={
          isFiltered ? (
            <NoMatchState noun="changes" onClear={clear} />
          ) : (
            <EmptyState icon={<ScrollText />} title="Nothing has been changed yet" />
          )
        }
      >
        <DataTable
          label="Audit log"
          columns={COLUMNS}
          rows={list.items}
          rowId={({ id }) => id}
          onRowSelect={setOpened}
        />
      </ListCard>
      <Dialog
        open={Boolean(opened)}
        onOpenChange={() => setOpened(undefined)}
        title={opened && describeAction(opened)}
      >
        {opened && <EntryDetails entry={opened} />}
      </Dialog>
    </>
  );
}

function Actor({ entry: { actor } }: { entry: AuditEntry }): ReactNode {
  return (
    <>
      {actor.type !== "user" && (
        <Badge className="mr-1.5">{actor.type === "api_key" ? "Key" : "System"}</Badge>
      )}
      {actor.name}
    </>
  );
}

function EntryDetails({ entry }: { entry: AuditEntry }): ReactNode {
  return (
    <DescriptionList className="[&_dt]:first-letter:uppercase">
      <Description term="Who">
        <Actor entry={entry} />
      </Description>
      <Description term="When">
        <Time value={entry.created_at} style="full" />
      </Description>
      <Description term="Target">
        <CopyId value={entry.target_id} />
      </Description>
      {detailsOf(entry).map(([name, value]) => (
        <Description key={name} term={name}>
          {value}
        </Description>
      ))}
    </DescriptionList>
  );
}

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
import { FilterBar, MultiSelectFilter } from "@/components/ui/filter-bar";
import { ListCard } from "@/components/ui/paged-list";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { TimeRangeFilter } from "@/components/ui/time-range-filter";
import { parseAsList, useTimeRange } from "@/components/ui/url-filters";
import type { AuditActor, AuditEntry } from "@/lib/access/audit/schemas";

const AUDIT_FAMILIES = [
  { value: "endpoint.*", label: "Endpoints" },
  { value: "source.*", label: "Sources" },
  { value: "connection.*", label: "Connections" },
  { value: "replay.*", label: "Replays" },
  { value: "delivery.*", label: "Deliveries" },
  { value: "contact.*", label: "Contacts" },
  { value: "conversation.*", label: "Conversations" },
  { value: "message.*", label: "Messages" },
  { value: "inbox.*", label: "Inbox" },
  { value: "automation.*", label: "Automations" },
  { value: "settings.*", label: "Settings" },
  { value: "alert.*", label: "Alerts" },
  { value: "alert_channel.*", label: "Alert channels" },
  { value: "api_key.*", label: "API keys" },
  { value: "member.*", label: "Members" },
  { value: "invitation.*", label: "Invitations" },
  { value: "account.*", label: "Accounts" },
  { value: "workspace.*", label: "Workspace" },
];

/** `endpoint.secret_rotated` reads "Endpoint secret rotated". */
function describeAction({ action }: AuditEntry): string {
  if (action === "inbox.left_out_retried") return "Left-out events retried";
  const words = action.replace(/^api_/, "API ").replace(/[._]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function detailsOf({ details }: AuditEntry): [name: string, value: string][] {
  return Object.entries(details).map(([name, value]) => [
    name.replaceAll("_", " "),
    [value].flat().join(", ") || "none",
  ]);
}

/** Two keys can have one name, so a key shows the end of its id. */
function describeActor({ type, id, has_access }: AuditActor): string | undefined {
  if (type === "api_key") return `${has_access ? "API key" : "Revoked API key"}, id …${id.slice(-6)}`;
  return has_access ? undefined : "Former member";
}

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
  const actors = useApiQuery("/v1/audit-log/actors", { query: { limit: 200 } }).data?.data ?? [];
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
          options={actors.map((actor) => ({
            value: actor.id,
            label: actor.name,
            hint: describeActor(actor),
          }))}
          value={filters.actor_id}
          onChange={(actor_id) => setFilters({ actor_id })}
        />
        {filters.target_id.length > 0 && (
          <MultiSelectFilter
            label="Target"
            options={[]}
            value={filters.target_id}
            onChange={(target_id) => setFilters({ target_id })}
          />
        )}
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

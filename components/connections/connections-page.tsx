"use client";

import { Download, Phone } from "lucide-react";
import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { useCursorList } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { DataTable, type Column } from "@/components/ui/data-table";
import { useAddDialog } from "@/components/ui/dialog";
import { FilterBar, MultiSelectFilter } from "@/components/ui/filter-bar";
import { formatCount } from "@/components/ui/format";
import { PageHeader } from "@/components/ui/page-header";
import { ListCard } from "@/components/ui/paged-list";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { parseAsList } from "@/components/ui/url-filters";
import { MODES, type Connection, type Mode } from "@/lib/ingest/connections/schemas";
import { ModeBadge, numberName, StateBadge } from "./connection-labels";
import { ConnectionSheet } from "./connection-sheet";
import { ImportDialog } from "./import-dialog";
import { MODE_INFO } from "./modes";

const MODE_OPTIONS = MODES.map((value) => ({ value, label: MODE_INFO[value].label }));

const COLUMNS: Column<Connection>[] = [
  {
    header: "Number",
    grow: true,
    cell: (connection) => (
      <span className="block py-1">
        <span className="block truncate font-medium">{numberName(connection)}</span>
        <span className="block truncate text-xs text-muted">
          {connection.verified_name ?? connection.phone_number_id}
        </span>
      </span>
    ),
  },
  { header: "Mode", cell: ({ mode }) => <ModeBadge mode={mode} /> },
  {
    header: "Destination",
    hideBelow: "lg",
    className: "font-mono text-xs text-muted",
    cell: ({ destination_url }) => <span className="block max-w-80 truncate">{destination_url ?? "–"}</span>,
  },
  {
    header: "Account",
    hideBelow: "md",
    className: "font-mono text-xs text-muted",
    cell: ({ waba_id }) => waba_id,
  },
  { header: "State", cell: (connection) => <StateBadge connection={connection} /> },
];

export function ConnectionsPage(): ReactNode {
  const canOperate = useCan("operate");
  const importing = useAddDialog();
  const [{ mode, connection: selectedId }, setParams] = useQueryStates({
    mode: parseAsList,
    connection: parseAsString,
  });
  const list = useCursorList(
    "/v1/connections",
    // A link can name any mode, and the API refuses one that it does not know.
    { query: { mode: mode as Mode[] } },
    { refetchInterval: 5000, staleTime: 0 },
  );
  const select = (connection: string | null): void => void setParams({ connection });
  const clear = mode.length > 0 ? () => void setParams({ mode: null }) : undefined;
  const drifted = list.items.filter(({ route }) => route.in_sync === false);

  return (
    <>
      <PageHeader
        title="Connections"
        description="Your WhatsApp numbers, and where Meta sends each one's messages."
        actions={
          canOperate && (
            <Button variant="primary" onClick={() => importing.onOpenChange(true)}>
              <Download />
              Import numbers
            </Button>
          )
        }
      />
      {drifted[0] && (
        <Callout
          tone="danger"
          title={`${formatCount(drifted.length, "number is", "numbers are")} out of sync`}
          action={
            <Button onClick={() => select(drifted[0]?.id ?? null)}>See {numberName(drifted[0])}</Button>
          }
        >
          Meta is not sending messages where the mode needs them.
        </Callout>
      )}
      <FilterBar onClear={clear}>
        <MultiSelectFilter
          label="Mode"
          options={MODE_OPTIONS}
          value={mode}
          onChange={(next) => void setParams({ mode: next })}
        />
      </FilterBar>
      <ListCard
        list={list}
        empty={
          clear ? (
            <NoMatchState noun="connections" onClear={clear} />
          ) : (
            <EmptyState icon={<Phone />} title="No numbers yet">
              Import them from a WhatsApp Business account. A number also appears by itself with its first
              event.
            </EmptyState>
          )
        }
      >
        <DataTable
          label="Connections"
          columns={COLUMNS}
          rows={list.items}
          rowId={({ id }) => id}
          selectedId={selectedId}
          onRowSelect={({ id }) => select(id)}
        />
      </ListCard>
      <ConnectionSheet list={list} selectedId={selectedId} onSelect={select} />
      {canOperate && <ImportDialog {...importing} />}
    </>
  );
}

"use client";

import type { ReactNode } from "react";
import { useCursorList } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { DataTable, type Column } from "@/components/ui/data-table";
import { formatBytes } from "@/components/ui/format";
import { ListCard } from "@/components/ui/paged-list";
import { SheetSection } from "@/components/ui/row-sheet";
import { RelativeTime } from "@/components/ui/time";
import type { Relay } from "@/lib/ingest/connections/schemas";

const RESULT_LABELS: Record<Relay["result"], string> = {
  relayed: "Relayed",
  failed: "Failed",
  busy: "No room",
  unparsed: "Unreadable",
};

const COLUMNS: Column<Relay>[] = [
  {
    header: "Result",
    cell: ({ result }) => (
      <Badge dot tone={result === "relayed" ? "success" : "danger"}>
        {RESULT_LABELS[result]}
      </Badge>
    ),
  },
  {
    header: "Fields",
    grow: true,
    cell: ({ fields, result, explanation }) => (
      <span className="block py-1">
        <span className="block truncate font-mono text-xs">{fields.join(", ")}</span>
        {result !== "relayed" && (
          <span className="block text-xs whitespace-normal text-muted">{explanation}</span>
        )}
      </span>
    ),
  },
  { header: "Size", align: "right", hideBelow: "sm", cell: ({ size_bytes }) => formatBytes(size_bytes) },
  {
    header: "Time",
    align: "right",
    className: "text-muted",
    cell: ({ created_at }) => <RelativeTime value={created_at} />,
  },
];

export function RelayResults({ connectionId }: { connectionId: string }): ReactNode {
  const list = useCursorList(
    "/v1/connections/{id}/relays",
    { path: { id: connectionId }, query: { limit: 5 } },
    { refetchInterval: 3000 },
  );
  return (
    <SheetSection title="Relayed from memory">
      <p className="text-muted">
        What still reaches Postern for this number. This is all that is kept of it.
      </p>
      <ListCard list={list} empty={<p className="p-4 text-muted">Nothing has needed relaying yet.</p>}>
        <DataTable label="Relays" columns={COLUMNS} rows={list.items} rowId={({ id }) => id} />
      </ListCard>
    </SheetSection>
  );
}

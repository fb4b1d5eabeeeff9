"use client";

import { Plus, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { useCursorList } from "@/components/api/use-api";
import { EndpointStatusBadge } from "@/components/shared/endpoint-condition";
import { endpointName, oldestWait } from "@/components/shared/endpoints";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { DataTable, type Column } from "@/components/ui/data-table";
import { useAddDialog } from "@/components/ui/dialog";
import { formatNumber } from "@/components/ui/format";
import { useNavigate } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { ListCard } from "@/components/ui/paged-list";
import { EmptyState } from "@/components/ui/states";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import { AddEndpointDialog } from "./add-endpoint-dialog";

function subscriptionOf({ event_types: [first, ...others] }: Endpoint): string {
  if ([first, ...others].includes("*")) return "All events";
  return others.length > 0 ? `${first} +${others.length}` : `${first}`;
}

const COLUMNS: Column<Endpoint>[] = [
  {
    header: "Endpoint",
    grow: true,
    cell: (endpoint) => (
      <span className="block py-1">
        <span className="block truncate font-medium">{endpointName(endpoint)}</span>
        <span className="block truncate font-mono text-xs text-muted">{endpoint.url}</span>
        <span className="mt-1 flex flex-wrap gap-1 empty:hidden">
          {endpoint.for_clients && <Badge tone="accent">Shared with all clients</Badge>}
          {endpoint.filter && <Badge>Filtered</Badge>}
          {endpoint.transform && <Badge>Transformed</Badge>}
          {endpoint.ordering === "conversation" && <Badge>Ordered</Badge>}
        </span>
      </span>
    ),
  },
  { header: "Status", cell: (endpoint) => <EndpointStatusBadge endpoint={endpoint} /> },
  { header: "Events", hideBelow: "md", cell: subscriptionOf },
  { header: "Format", hideBelow: "xl", className: "font-mono text-xs", cell: ({ format }) => format },
  { header: "Backlog", align: "right", hideBelow: "sm", cell: ({ backlog }) => formatNumber(backlog.size) },
  {
    header: "Oldest waiting",
    align: "right",
    hideBelow: "md",
    className: "text-muted",
    cell: oldestWait,
  },
];

export function EndpointsPage(): ReactNode {
  const navigate = useNavigate();
  const canOperate = useCan("operate");
  const adding = useAddDialog();
  const list = useCursorList("/v1/webhooks", {}, { refetchInterval: 5000, staleTime: 0 });
  const addButton = canOperate && (
    <Button variant="primary" onClick={() => adding.onOpenChange(true)}>
      <Plus />
      Add endpoint
    </Button>
  );

  return (
    <>
      <PageHeader
        title="Endpoints"
        description="The servers that Postern delivers events to."
        actions={addButton}
      />
      <ListCard
        list={list}
        empty={
          <EmptyState icon={<Webhook />} title="No endpoints yet">
            Add the URL of your server, and Postern signs each event, sends it there and retries until it is
            taken.
          </EmptyState>
        }
      >
        <DataTable
          label="Endpoints"
          columns={COLUMNS}
          rows={list.items}
          rowId={({ id }) => id}
          rowHref={({ id }) => `/endpoints/${id}`}
        />
      </ListCard>
      {canOperate && <AddEndpointDialog {...adding} onAdded={(id) => navigate(`/endpoints/${id}`)} />}
    </>
  );
}

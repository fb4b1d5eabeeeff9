"use client";

import type { ReactNode } from "react";
import { DeliveryStatusBadge, resultOf, standingOf } from "@/components/shared/delivery-status";
import { EndpointName } from "@/components/shared/endpoints";
import { Badge } from "@/components/ui/badge";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { Countdown, Time } from "@/components/ui/time";
import type { Delivery } from "@/lib/delivery/history/schemas";

const COLUMNS = {
  status: { header: "Status", cell: (delivery) => <DeliveryStatusBadge status={standingOf(delivery)} /> },
  event: {
    header: "Event",
    cell: ({ event_type, event_seq }) => (
      <span className="font-mono text-xs">
        {event_type} <span className="text-muted">#{event_seq}</span>
      </span>
    ),
  },
  endpoint: { header: "Endpoint", grow: true, cell: ({ endpoint_id }) => <EndpointName id={endpoint_id} /> },
  result: {
    header: "Result",
    hideBelow: "sm",
    cell: (delivery) => (
      <span className="flex items-center gap-2 font-mono text-xs">
        {delivery.blocked_by ? (
          <Link href={`/deliveries?delivery=${delivery.blocked_by}`} className="link font-sans">
            Behind another
          </Link>
        ) : (
          (resultOf(delivery) ?? <span className="text-muted">–</span>)
        )}
        {delivery.is_replay && <Badge className="font-sans">Replay</Badge>}
      </span>
    ),
  },
  attempts: {
    header: "Attempts",
    align: "right",
    hideBelow: "md",
    cell: ({ attempt_count }) => attempt_count,
  },
  next: {
    header: "Next attempt",
    hideBelow: "xl",
    className: "text-muted",
    cell: ({ next_attempt_at }) => next_attempt_at && <Countdown value={next_attempt_at} />,
  },
  created: {
    header: "Created",
    align: "right",
    className: "text-muted",
    cell: ({ created_at }) => (
      <>
        <Time value={created_at} className="max-sm:hidden" />
        <Time value={created_at} style="time" className="sm:hidden" />
      </>
    ),
  },
} satisfies Record<string, Column<Delivery>>;

const { status, event, endpoint, result, attempts, next, created } = COLUMNS;

const eventOverEndpoint: Column<Delivery> = {
  ...event,
  className: "max-md:w-full max-md:max-w-0",
  cell: (delivery) => (
    <>
      <span className="block truncate">{event.cell(delivery)}</span>
      <span className="block truncate text-xs text-muted md:hidden">{endpoint.cell(delivery)}</span>
    </>
  ),
};

const LAYOUTS: Record<"all" | "endpoint" | "event", Column<Delivery>[]> = {
  all: [status, eventOverEndpoint, { ...endpoint, hideBelow: "md" }, result, attempts, next, created],
  endpoint: [status, { ...event, grow: true }, result, attempts, next, created],
  event: [status, endpoint, result, attempts, created],
};

interface DeliveriesTableProps {
  label: string;
  deliveries: Delivery[];
  /** What the rows have in common, which then gets no column. */
  of?: keyof typeof LAYOUTS;
  selectedId?: string | null;
  /** Without it, a row links to the inspector. */
  onSelect?: (id: string) => void;
}

export function DeliveriesTable({
  label,
  deliveries,
  of = "all",
  selectedId,
  onSelect,
}: DeliveriesTableProps): ReactNode {
  return (
    <DataTable<Delivery>
      label={label}
      columns={LAYOUTS[of]}
      rows={deliveries}
      rowId={({ id }) => id}
      selectedId={selectedId}
      {...(onSelect
        ? { onRowSelect: ({ id }) => onSelect(id) }
        : { rowHref: ({ id }) => `/deliveries?delivery=${id}` })}
    />
  );
}

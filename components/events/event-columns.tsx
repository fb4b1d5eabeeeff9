import type { ReactNode } from "react";
import { DeliveryStatusBadge, type Standing } from "@/components/shared/delivery-status";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import type { Column } from "@/components/ui/data-table";
import { Time } from "@/components/ui/time";
import type { ListedEvent } from "@/lib/log/events/schemas";
import { metaErrorsOf, summarizeEvent } from "./summarize-event";

const WORST_FIRST: Standing[] = ["dead", "failed", "pending", "recovered", "succeeded", "cancelled"];

function Outcome({ event }: { event: ListedEvent }): ReactNode {
  const { delivery_counts: byStatus = {}, dead_replayed: recovered = 0 } = event;
  const counts: Partial<Record<Standing, number>> = {
    ...byStatus,
    dead: (byStatus.dead ?? 0) - recovered,
    recovered,
  };
  const present = WORST_FIRST.filter((status) => counts[status]);
  if (present.length === 0) return <span className="px-1.5 text-muted">None</span>;
  return (
    <span className="flex gap-1">
      {present.map((status, index) => (
        <DeliveryStatusBadge
          key={status}
          status={status}
          count={counts[status]}
          className={cn(index > 0 && "max-xl:hidden")}
        />
      ))}
    </span>
  );
}

function Summary({ event }: { event: ListedEvent }): ReactNode {
  const { times_received = 1 } = event;
  return (
    <span className="flex items-center gap-2">
      <span className={cn("truncate", metaErrorsOf(event).length > 0 && "text-danger")}>
        <bdi>{summarizeEvent(event)}</bdi>
      </span>
      {event.erased && <Badge>Erased</Badge>}
      {event.test && <Badge tone="accent">Test</Badge>}
      {times_received > 1 && (
        <Badge title="Meta repeated it. It is stored once.">Received {times_received} times</Badge>
      )}
    </span>
  );
}

export const EVENT_COLUMNS: Column<ListedEvent>[] = [
  { header: "Seq", className: "font-mono text-xs text-muted", cell: ({ seq }) => `#${seq}` },
  {
    header: "Type",
    className: "max-md:w-full max-md:max-w-0 max-md:py-2",
    cell: (event) => (
      <>
        <span className="block max-w-64 truncate font-mono text-xs">{event.type}</span>
        <span className="text-muted md:hidden">
          <Summary event={event} />
        </span>
      </>
    ),
  },
  { header: "Summary", grow: true, hideBelow: "md", cell: (event) => <Summary event={event} /> },
  {
    header: "Person",
    hideBelow: "xl",
    className: "font-mono text-xs text-muted",
    cell: ({ wa_id, user_id }) => <span className="block max-w-36 truncate">{wa_id ?? user_id}</span>,
  },
  { header: "Deliveries", cell: (event) => <Outcome event={event} /> },
  {
    header: "Received",
    align: "right",
    hideBelow: "sm",
    className: "text-muted",
    cell: ({ created_at }) => <Time value={created_at} />,
  },
];

"use client";

import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { useApiQuery } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import type { Column } from "@/components/ui/data-table";
import { formatNumber } from "@/components/ui/format";
import { SearchInput } from "@/components/ui/input";
import { RelativeTime } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";
import type { ClientHealth } from "@/lib/monitoring/clients/schemas";

export const CLIENT_LOOKS: Record<ClientHealth["health"], [label: string, tone: Tone]> = {
  dead: ["Needs replay", "danger"],
  failing: ["Failing", "warning"],
  behind: ["Behind", "warning"],
  healthy: ["Healthy", "success"],
};

export function useHasClients(): boolean {
  const enabled = !useMe().parent;
  return Boolean(useApiQuery("/v1/clients", { query: { limit: 1 } }, { enabled }).data?.data.length);
}

export function ClientSearch(props: { value: string; onChange: (search: string) => void }): ReactNode {
  return (
    <SearchInput
      aria-label="Search clients"
      placeholder="Name, account id or external id"
      maxLength={200}
      className="w-full sm:w-72"
      value={props.value}
      onChange={(event) => props.onChange(event.target.value)}
    />
  );
}

export const CLIENT_COLUMNS: Column<ClientHealth>[] = [
  {
    header: "Client",
    grow: true,
    cell: ({ name, external_id, waba_ids }) => (
      <span className="block py-1">
        <span className="block truncate font-medium">{name}</span>
        <span className="block truncate font-mono text-xs text-muted">
          {[external_id, waba_ids.join(", ") || "No account"].filter(Boolean).join(" · ")}
        </span>
      </span>
    ),
  },
  {
    header: "Health",
    cell: ({ health }) => (
      <Badge dot tone={CLIENT_LOOKS[health][1]}>
        {CLIENT_LOOKS[health][0]}
      </Badge>
    ),
  },
  { header: "Backlog", align: "right", hideBelow: "sm", cell: ({ backlog }) => formatNumber(backlog) },
  {
    header: "Dead",
    align: "right",
    hideBelow: "sm",
    cell: ({ dead }) => (
      <span className={dead > 0 ? "font-medium text-danger" : ""}>{formatNumber(dead)}</span>
    ),
  },
  {
    header: "Last event",
    align: "right",
    hideBelow: "md",
    className: "text-muted",
    cell: ({ last_event_at }) => (last_event_at ? <RelativeTime value={last_event_at} /> : "None yet"),
  },
];

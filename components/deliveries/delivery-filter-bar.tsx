"use client";

import type { ReactNode } from "react";
import { endpointName, useEndpoints } from "@/components/endpoints/use-endpoints";
import { EventTypeFilter } from "@/components/events/event-type-controls";
import { FilterBar } from "@/components/ui/filter-bar";
import { MultiSelectFilter } from "@/components/ui/multi-select-filter";
import { TimeRangeFilter } from "@/components/ui/time-range-filter";
import { DELIVERY_LOOKS } from "./delivery-status";
import type { DeliveryFilterState } from "./use-delivery-filters";

const STATUSES = Object.entries(DELIVERY_LOOKS).map(([value, { label, hint }]) => ({ value, label, hint }));
const HTTP_STATUSES =
  "200 202 204 301 302 307 308 400 401 403 404 405 408 410 413 415 422 429 500 502 503 504"
    .split(" ")
    .map((value) => ({ value, label: value }));
const KINDS = [
  { value: "false", label: "Live" },
  { value: "true", label: "Replay" },
];

export function DeliveryFilterBar({ filters }: { filters: DeliveryFilterState }): ReactNode {
  const { params, set } = filters;
  const endpoints = useEndpoints().data?.data ?? [];
  const bind = (
    name: "status" | "endpoint_id" | "event_type" | "http_status" | "event_id" | "replay_id",
  ) => ({
    value: params[name],
    onChange: (value: string[]) => set({ [name]: value }),
  });
  return (
    <FilterBar onClear={filters.isSet ? filters.clear : undefined}>
      <MultiSelectFilter label="Status" options={STATUSES} {...bind("status")} />
      <MultiSelectFilter
        label="Endpoint"
        options={endpoints.map((endpoint) => ({ value: endpoint.id, label: endpointName(endpoint) }))}
        {...bind("endpoint_id")}
      />
      <EventTypeFilter {...bind("event_type")} />
      <MultiSelectFilter label="HTTP status" options={HTTP_STATUSES} {...bind("http_status")} />
      <MultiSelectFilter
        label="Kind"
        options={KINDS}
        value={params.is_replay === null ? [] : [String(params.is_replay)]}
        onChange={(kinds) => set({ is_replay: kinds.length === 0 ? null : kinds.at(-1) === "true" })}
      />
      <TimeRangeFilter range={filters.range} />
      {params.event_id.length > 0 && <MultiSelectFilter label="Event" options={[]} {...bind("event_id")} />}
      {params.replay_id.length > 0 && (
        <MultiSelectFilter label="Replay" options={[]} {...bind("replay_id")} />
      )}
    </FilterBar>
  );
}

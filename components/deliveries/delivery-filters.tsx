"use client";

import { parseAsBoolean, useQueryStates, type Values } from "nuqs";
import type { ReactNode } from "react";
import { DELIVERY_LOOKS, STANDING_LOOKS } from "@/components/shared/delivery-status";
import { EndpointFilter } from "@/components/shared/endpoints";
import { EventTypeFilter } from "@/components/shared/event-types";
import { FilterBar, MultiSelectFilter } from "@/components/ui/filter-bar";
import { TimeRangeFilter } from "@/components/ui/time-range-filter";
import { parseAsList, useTimeRange, type TimeRange } from "@/components/ui/url-filters";
import type { DeliveryStatus } from "@/lib/delivery/backlog/schemas";
import type { Delivery } from "@/lib/delivery/history/schemas";

const PARSERS = {
  status: parseAsList,
  resolution: parseAsList,
  endpoint_id: parseAsList,
  event_type: parseAsList,
  http_status: parseAsList,
  event_id: parseAsList,
  replay_id: parseAsList,
  is_replay: parseAsBoolean,
};

type Chosen = Values<typeof PARSERS>;

export interface DeliveryFilterState {
  /** Under the names that the API gives them. */
  params: Chosen & Pick<TimeRange, "from" | "to">;
  range: TimeRange;
  isSet: boolean;
  set: (change: Partial<Chosen>) => void;
  clear: () => void;
}

type DeliveryQuery = Omit<DeliveryFilterState["params"], "status" | "resolution" | "http_status"> & {
  resolution: NonNullable<Delivery["resolution"]>[];
  status: DeliveryStatus[];
  http_status: number[];
};

/** A link can hold any words. They are passed on, for the API to refuse those that it does not know. */
export function apiQueryOf({
  status,
  resolution,
  http_status,
  ...others
}: DeliveryFilterState["params"]): DeliveryQuery {
  return {
    ...others,
    status: status as DeliveryStatus[],
    resolution: resolution as DeliveryQuery["resolution"],
    http_status: http_status.map(Number),
  };
}

export function useDeliveryFilters(): DeliveryFilterState {
  const [chosen, setChosen] = useQueryStates(PARSERS);
  const range = useTimeRange();
  return {
    params: { ...chosen, from: range.from, to: range.to },
    range,
    isSet:
      range.isSet ||
      Object.values(chosen)
        .flat()
        .some((value) => value !== null),
    set: (change) => void setChosen(change),
    clear: () => {
      void setChosen(null);
      range.clear();
    },
  };
}

const STATUSES = Object.entries(DELIVERY_LOOKS).map(([value, { label, hint }]) => ({ value, label, hint }));
const RESOLUTIONS = [
  { value: "open", label: "Needs attention", hint: "Neither recovered nor dismissed" },
  { value: "replayed", ...STANDING_LOOKS.recovered },
  { value: "dismissed", ...STANDING_LOOKS.dismissed },
  { value: "repeat", label: "Died again", hint: "A replay of one that was dead" },
  { value: "unreplayable", label: "Cannot be replayed", hint: "Its event or endpoint is gone" },
];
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

  const bind = (name: Exclude<keyof Chosen, "is_replay">) => ({
    value: params[name],
    onChange: (value: string[]) => set({ [name]: value }),
  });
  return (
    <FilterBar onClear={filters.isSet ? filters.clear : undefined}>
      <MultiSelectFilter label="Status" options={STATUSES} {...bind("status")} />
      {(params.status.includes("dead") || params.resolution.length > 0) && (
        <MultiSelectFilter label="Of the dead" options={RESOLUTIONS} {...bind("resolution")} />
      )}
      <EndpointFilter {...bind("endpoint_id")} />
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

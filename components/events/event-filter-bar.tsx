"use client";

import type { ReactNode } from "react";
import { FilterBar } from "@/components/ui/filter-bar";
import { SearchInput } from "@/components/ui/input";
import { MultiSelectFilter } from "@/components/ui/multi-select-filter";
import { TimeRangeFilter } from "@/components/ui/time-range-filter";
import { EventTypeFilter } from "./event-type-controls";
import type { EventFilterState } from "./use-event-filters";

/** These come with a link, and show only so that they can be taken off. */
const LINKED_FILTERS = [
  ["phone_number_id", "Number"],
  ["wamid", "Message"],
  ["wa_id", "Phone"],
  ["user_id", "User"],
] as const;

export function EventFilterBar({ filters }: { filters: EventFilterState }): ReactNode {
  const { params, set } = filters;
  return (
    <FilterBar onClear={filters.isSet ? filters.clear : undefined}>
      <SearchInput
        aria-label="Search events"
        placeholder="Event or delivery id, wamid, phone or seq"
        className="w-full sm:w-96"
        value={filters.search}
        onChange={(event) => set({ q: event.target.value })}
      />
      <EventTypeFilter value={params.type} onChange={(type) => set({ type })} />
      <TimeRangeFilter range={filters.range} />
      {LINKED_FILTERS.filter(([name]) => params[name].length > 0).map(([name, label]) => (
        <MultiSelectFilter
          key={name}
          label={label}
          options={[]}
          value={params[name]}
          onChange={(value) => set({ [name]: value })}
        />
      ))}
    </FilterBar>
  );
}

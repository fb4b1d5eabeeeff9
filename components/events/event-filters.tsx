"use client";

import { parseAsString, useQueryStates, type Values } from "nuqs";
import { useEffect, useState, type ReactNode } from "react";
import { EventTypeFilter } from "@/components/shared/event-types";
import { FilterBar, MultiSelectFilter } from "@/components/ui/filter-bar";
import { SearchInput } from "@/components/ui/input";
import { TimeRangeFilter } from "@/components/ui/time-range-filter";
import { parseAsList, useTimeRange, type TimeRange } from "@/components/ui/url-filters";

const TYPING_PAUSE_MS = 250;

const PARSERS = {
  q: parseAsString.withDefault(""),
  type: parseAsList,
  phone_number_id: parseAsList,
  wamid: parseAsList,
  wa_id: parseAsList,
  user_id: parseAsList,
};

type Chosen = Values<typeof PARSERS>;

export interface EventFilterState {
  /** As the API takes them. `q` follows `search` once the typing stops. */
  params: Chosen & Pick<TimeRange, "from" | "to">;
  search: string;
  range: TimeRange;
  isSet: boolean;
  set: (change: Partial<Chosen>) => void;
  clear: () => void;
}

export function useEventFilters(): EventFilterState {
  const [chosen, setChosen] = useQueryStates(PARSERS);
  const range = useTimeRange();
  const [q, setQ] = useState(chosen.q);
  useEffect(() => {
    const timer = setTimeout(() => setQ(chosen.q), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [chosen.q]);

  return {
    params: { ...chosen, q: chosen.q && q.trim(), from: range.from, to: range.to },
    search: chosen.q,
    range,
    isSet: range.isSet || Object.values(chosen).some((value) => value.length > 0),
    set: (change) => void setChosen(change),
    clear: () => {
      void setChosen(null);
      range.clear();
    },
  };
}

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

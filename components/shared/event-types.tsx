"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import type { ComponentProps, ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { MultiSelectFilter } from "@/components/ui/filter-bar";
import { Select } from "@/components/ui/input";
import type { Page } from "@/components/ui/paged-list";
import type { EventType } from "@/lib/log/events/schemas";

export function useEventTypes(): UseQueryResult<Page<EventType>> {
  return useApiQuery("/v1/event-types", {}, { staleTime: Infinity });
}

export function groupEventTypes(types: readonly EventType[]): [group: string, types: EventType[]][] {
  const groups = new Set(types.map(({ group }) => group));
  return [...groups].map((group) => [group, types.filter((type) => type.group === group)]);
}

export function searchEventTypes(types: readonly EventType[], search: string): EventType[] {
  const words = search.toLowerCase().split(/\s+/);
  return types.filter(({ name, group, description, meta_field }) => {
    const text = [name, group, description, meta_field].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export const USUAL_EVENT_TYPE = "message.inbound";

export function EventTypeFilter(props: { value: string[]; onChange: (value: string[]) => void }): ReactNode {
  const types = useEventTypes().data?.data ?? [];
  return (
    <MultiSelectFilter
      label="Type"
      options={types.map(({ name }) => ({ value: name, label: name }))}
      {...props}
    />
  );
}

/** `fromMeta` leaves out the types that Postern raises itself. */
export function EventTypeSelect({
  fromMeta,
  ...props
}: ComponentProps<"select"> & { fromMeta?: boolean }): ReactNode {
  const types = useEventTypes().data?.data.filter((type) => !fromMeta || type.meta_field !== null);
  return (
    <Select {...props}>
      {!types && <option>{USUAL_EVENT_TYPE}</option>}
      {groupEventTypes(types ?? []).map(([group, members]) => (
        <optgroup key={group} label={group}>
          {members.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </optgroup>
      ))}
    </Select>
  );
}

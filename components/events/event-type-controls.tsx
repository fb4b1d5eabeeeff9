"use client";

import type { ComponentProps, ReactNode } from "react";
import { Select } from "@/components/ui/input";
import { MultiSelectFilter } from "@/components/ui/multi-select-filter";
import { groupEventTypes, useEventTypes } from "./use-event-types";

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

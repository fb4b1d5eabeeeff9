"use client";

import { useState, type ReactNode } from "react";
import { groupEventTypes, searchEventTypes, useEventTypes } from "@/components/shared/event-types";
import { Checkbox } from "@/components/ui/checkbox";
import { SearchInput } from "@/components/ui/input";
import { RadioCards } from "@/components/ui/radio-cards";
import { QueryState } from "@/components/ui/states";
import type { EventType } from "@/lib/log/events/schemas";
import { matchesEventType } from "@/lib/whatsapp/subscriptions";
import { withGroup, withoutTypes } from "./choose-event-types";

const SCOPES = [
  { value: "all", label: "All events", hint: "Also the types that Meta adds later" },
  { value: "some", label: "Chosen events", hint: "By group or by type" },
] as const;

interface EventTypePickerProps {
  value: string[];
  onChange: (patterns: string[]) => void;
}

export function EventTypePicker({ value, onChange }: EventTypePickerProps): ReactNode {
  const catalogue = useEventTypes();
  const isAll = value.includes("*");
  const [lastChoice, setLastChoice] = useState<string[]>([]);
  return (
    <>
      <RadioCards
        label="Which events"
        className="sm:grid-cols-2"
        options={SCOPES}
        value={isAll ? "all" : "some"}
        onChange={(scope) => {
          if (scope === "all") setLastChoice(value);
          onChange(scope === "all" ? ["*"] : lastChoice);
        }}
      />
      {!isAll && (
        <div className="rounded-md border border-line-strong">
          <QueryState query={catalogue}>
            {({ data }) => <Choices catalogue={data} value={value} onChange={onChange} />}
          </QueryState>
        </div>
      )}
    </>
  );
}

function Choices({
  catalogue,
  value,
  onChange,
}: EventTypePickerProps & { catalogue: EventType[] }): ReactNode {
  const [search, setSearch] = useState("");
  const groups = groupEventTypes(searchEventTypes(catalogue, search));
  const isChosen = ({ name }: EventType): boolean => matchesEventType(value, name);
  return (
    <>
      <div className="border-b p-2">
        <SearchInput
          aria-label="Search event types"
          placeholder="Search event types"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      </div>
      <div className="max-h-64 space-y-3 overflow-y-auto p-3">
        {groups.map(([group, types]) => (
          <div key={group} role="group" aria-label={group} className="space-y-1.5">
            <Checkbox
              label={<span className="font-semibold">{group}</span>}
              checked={types.every(isChosen) || (types.some(isChosen) && "indeterminate")}
              onCheckedChange={(checked) =>
                onChange((checked ? withGroup : withoutTypes)(value, types, catalogue))
              }
            />
            {types.map((type) => (
              <Checkbox
                key={type.name}
                className="ml-6.5"
                label={<span className="font-mono text-xs">{type.name}</span>}
                hint={type.description}
                checked={isChosen(type)}
                onCheckedChange={(checked) =>
                  onChange(checked ? [...value, type.name] : withoutTypes(value, [type], catalogue))
                }
              />
            ))}
          </div>
        ))}
        {groups.length === 0 && <p className="text-muted">No event type matches.</p>}
      </div>
      <p aria-live="polite" className="border-t px-3 py-2 font-mono text-xs wrap-anywhere text-muted">
        {value.join(", ") || "Nothing is chosen yet."}
      </p>
    </>
  );
}

"use client";

import { ChevronDown, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, type ButtonProps } from "./button";
import { Checkbox } from "./checkbox";
import { cn } from "./cn";
import { SearchInput } from "./input";
import { Popover } from "./popover";

/** Give `onClear` only while some filter is set. */
export function FilterBar({ onClear, children }: { onClear?: () => void; children: ReactNode }): ReactNode {
  return (
    <div role="group" aria-label="Filters" className="flex flex-wrap items-center gap-2">
      {children}
      {onClear && (
        <Button variant="ghost" onClick={onClear}>
          <X />
          Clear
        </Button>
      )}
    </div>
  );
}

export function FilterButton({
  label,
  summary,
  ...props
}: ButtonProps & { label: string; summary?: string }): ReactNode {
  return (
    <Button
      className={cn("max-w-full px-2.5", summary && "border-accent/40 bg-accent-soft hover:bg-accent-soft")}
      {...props}
    >
      {summary ? `${label}: ` : label}
      {summary && <span className="max-w-64 truncate text-accent">{summary}</span>}
      <ChevronDown className="text-muted" />
    </Button>
  );
}

const SEARCHABLE_FROM = 9;

interface FilterOption {
  value: string;
  label: string;
  hint?: string;
}

interface MultiSelectFilterProps {
  label: string;
  options: readonly FilterOption[];
  value: readonly string[];
  onChange: (value: string[]) => void;
}

export function MultiSelectFilter({ label, options, value, onChange }: MultiSelectFilterProps): ReactNode {
  const [search, setSearch] = useState("");
  // A link can carry a value that is not on offer, and it must be possible to take it off.
  const unlisted = value.filter((chosen) => !options.some((option) => option.value === chosen));
  const all: FilterOption[] = [...unlisted.map((chosen) => ({ value: chosen, label: chosen })), ...options];
  const shown = all.filter((option) => option.label.toLowerCase().includes(search.trim().toLowerCase()));
  const first = all.find((option) => option.value === value[0])?.label;

  return (
    <Popover
      label={label}
      onOpenChange={() => setSearch("")}
      className="p-0"
      trigger={
        <FilterButton label={label} summary={value.length > 1 ? `${first} +${value.length - 1}` : first} />
      }
    >
      {all.length >= SEARCHABLE_FROM && (
        <div className="border-b p-2">
          <SearchInput
            aria-label="Search the choices"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        </div>
      )}
      <div className="max-h-72 overflow-y-auto p-1">
        {shown.map((option) => (
          <Checkbox
            key={option.value}
            label={option.label}
            hint={option.hint}
            className="rounded-md px-2 py-1.5 wrap-anywhere hover:bg-ink/4"
            checked={value.includes(option.value)}
            onCheckedChange={(checked) =>
              onChange(checked ? [...value, option.value] : value.filter((other) => other !== option.value))
            }
          />
        ))}
        {shown.length === 0 && <p className="p-2 text-muted">Nothing to choose from.</p>}
      </div>
      {value.length > 0 && (
        <div className="border-t p-1">
          <Button variant="ghost" size="sm" className="w-full" onClick={() => onChange([])}>
            Clear selection
          </Button>
        </div>
      )}
    </Popover>
  );
}

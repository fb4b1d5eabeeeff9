"use client";

import { Check } from "lucide-react";
import { useState, type FormEvent, type ReactNode } from "react";
import { Button } from "./button";
import { FilterButton } from "./filter-bar";
import { formatTime } from "./format";
import { Popover } from "./popover";
import { TimeField, type TimeLimit } from "./time-field";
import { TIME_PRESETS, type TimePreset, type TimeRange } from "./url-filters";

const PRESETS = [undefined, ...(Object.keys(TIME_PRESETS) as TimePreset[])];

export function TimeRangeFilter({ range }: { range: TimeRange }): ReactNode {
  const [open, setOpen] = useState(false);
  const choose: TimeRange["set"] = (next) => {
    range.set(next);
    setOpen(false);
  };
  return (
    <Popover
      label="Time"
      open={open}
      onOpenChange={setOpen}
      className="p-0"
      trigger={<FilterButton label="Time" summary={summarize(range)} />}
    >
      <div className="p-1">
        {PRESETS.map((preset) => {
          const chosen = preset ? preset === range.preset : !range.isSet;
          return (
            <button
              key={preset ?? "any"}
              type="button"
              aria-pressed={chosen}
              onClick={() => choose({ preset })}
              className="menu-item w-full justify-between hover:bg-ink/4 focus-visible:bg-accent-soft"
            >
              {preset ? TIME_PRESETS[preset].label : "Any time"}
              {chosen && <Check className="text-accent" />}
            </button>
          );
        })}
      </div>
      <CustomRange range={range} onApply={choose} />
    </Popover>
  );
}

function summarize({ preset, from, to }: TimeRange): string | undefined {
  if (preset) return TIME_PRESETS[preset].label;
  if (from && to) return `${formatTime(from, "minute")} – ${formatTime(to, "minute")}`;
  if (from) return `Since ${formatTime(from, "minute")}`;
  return to && `Before ${formatTime(to, "minute")}`;
}

function CustomRange({ range, onApply }: { range: TimeRange; onApply: TimeRange["set"] }): ReactNode {
  const [from, setFrom] = useState<TimeLimit>(range.from);
  const [to, setTo] = useState<TimeLimit>(range.to);
  const error = from && to && to <= from ? "The end must come after the start." : undefined;

  function apply(event: FormEvent): void {
    event.preventDefault();
    event.stopPropagation();
    if (!error && from !== null && to !== null) onApply({ from, to });
  }

  return (
    <form noValidate onSubmit={apply} className="flex flex-col gap-2.5 border-t p-3">
      <TimeField label="From" initial={range.from} onChange={setFrom} />
      <TimeField
        label="Before"
        initial={range.to}
        error={error}
        hint={`In your zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`}
        onChange={setTo}
      />
      <Button type="submit">Apply range</Button>
    </form>
  );
}

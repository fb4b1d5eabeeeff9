"use client";

import { Check } from "lucide-react";
import { useState, type FormEvent, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { FilterButton } from "@/components/ui/filter-bar";
import { Input } from "@/components/ui/input";
import { Popover } from "@/components/ui/popover";
import { addDays, formatDate, PERIODS, type Days, type Period } from "./days";

/** Keeps a date field to years of four digits, and leaves room for the day after. */
const LAST_DATE = "9998-12-31";

interface PeriodFilterProps {
  /** Null while the days were chosen one by one. */
  period: Period | null;
  days: Days;
  onChange: (choice: Days & { range?: Period }) => void;
}

function summarize({ from, to }: Days): string {
  const last = to && addDays(to, -1);
  if (from && last) return from === last ? formatDate(from) : `${formatDate(from)} – ${formatDate(last)}`;
  return last ? `Through ${formatDate(last)}` : `Since ${formatDate(from ?? "")}`;
}

export function PeriodFilter({ period, days, onChange }: PeriodFilterProps): ReactNode {
  const [open, setOpen] = useState(false);
  const choose: typeof onChange = (choice) => {
    onChange(choice);
    setOpen(false);
  };
  return (
    <Popover
      label="Period"
      open={open}
      onOpenChange={setOpen}
      className="p-0"
      trigger={<FilterButton label="Period" summary={period ? PERIODS[period].label : summarize(days)} />}
    >
      <div className="p-1">
        {(Object.keys(PERIODS) as Period[]).map((range) => (
          <button
            key={range}
            type="button"
            aria-pressed={range === period}
            onClick={() => choose({ range })}
            className="menu-item w-full justify-between hover:bg-ink/4 focus-visible:bg-accent-soft"
          >
            {PERIODS[range].label}
            {range === period && <Check className="text-accent" />}
          </button>
        ))}
      </div>
      <ChosenDays days={days} onApply={choose} />
    </Popover>
  );
}

function ChosenDays({ days, onApply }: { days: Days; onApply: PeriodFilterProps["onChange"] }): ReactNode {
  const [first, setFirst] = useState(days.from ?? "");
  const [last, setLast] = useState(days.to ? addDays(days.to, -1) : "");
  const error = first && last && last < first ? "The last day must not come before the first." : undefined;

  function apply(event: FormEvent): void {
    event.preventDefault();
    if (error) return;
    onApply(
      first || last
        ? { from: first || undefined, to: last ? addDays(last, 1) : undefined }
        : { range: "all" },
    );
  }

  return (
    <form onSubmit={apply} className="flex flex-col gap-2.5 border-t p-3">
      <Field label="First day">
        <Input type="date" max={LAST_DATE} value={first} onChange={(event) => setFirst(event.target.value)} />
      </Field>
      <Field label="Last day" hint="Days are UTC." error={error}>
        <Input type="date" max={LAST_DATE} value={last} onChange={(event) => setLast(event.target.value)} />
      </Field>
      <Button type="submit">Apply days</Button>
    </form>
  );
}

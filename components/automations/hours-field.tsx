"use client";

import { Plus, X } from "lucide-react";
import { useId, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { FieldGroup } from "@/components/ui/field";
import { Input, Select } from "@/components/ui/input";
import { DAYS, type Hours } from "@/lib/inbox/automations/opening-hours";
import { officeHours } from "./ready-made";

type Period = Hours["open"][number];

const SATURDAY_MORNING: Period = { days: ["sat"], from: "09:00", to: "13:00" };

interface HoursFieldProps {
  value: Hours | null;
  onChange: (hours: Hours | null) => void;
  error?: string;
}

export function HoursField({ value: hours, onChange, error }: HoursFieldProps): ReactNode {
  const zonesId = useId();
  return (
    <FieldGroup
      label="Hours"
      error={error?.replace(/\b(open|time_zone): /g, "")}
      hint={
        hours &&
        "Give the hours in which you are open. A period such as 22:00 to 02:00 runs into the next day."
      }
    >
      <div className="grid gap-2 sm:grid-cols-2">
        <Select
          aria-label="When it runs"
          value={hours?.when ?? ""}
          onChange={({ target: { value: when } }) =>
            onChange(when === "open" || when === "closed" ? { ...(hours ?? officeHours(when)), when } : null)
          }
        >
          <option value="">At any time</option>
          <option value="closed">Only while you are closed</option>
          <option value="open">Only while you are open</option>
        </Select>
        {hours && (
          <Input
            aria-label="Time zone"
            list={zonesId}
            autoComplete="off"
            value={hours.time_zone}
            onChange={({ target }) => onChange({ ...hours, time_zone: target.value })}
          />
        )}
      </div>
      {hours && (
        <>
          <datalist id={zonesId}>
            {Intl.supportedValuesOf("timeZone").map((zone) => (
              <option key={zone} value={zone} />
            ))}
          </datalist>
          {hours.open.map((period, index) => (
            <PeriodRow
              key={index}
              number={index + 1}
              period={period}
              onChange={(...next) => onChange({ ...hours, open: hours.open.toSpliced(index, 1, ...next) })}
            />
          ))}
          <Button
            size="sm"
            className="w-fit"
            onClick={() => onChange({ ...hours, open: [...hours.open, SATURDAY_MORNING] })}
          >
            <Plus />
            Add a period
          </Button>
        </>
      )}
    </FieldGroup>
  );
}

interface PeriodRowProps {
  number: number;
  period: Period;
  /** With nothing, it removes the period. */
  onChange: (...next: Period[]) => void;
}

function PeriodRow({ number, period, onChange }: PeriodRowProps): ReactNode {
  const timeInput = (key: "from" | "to", label: string): ReactNode => (
    <Input
      aria-label={label}
      className="w-17 tabular-nums"
      autoComplete="off"
      value={period[key]}
      onChange={({ target }) => onChange({ ...period, [key]: target.value })}
    />
  );
  return (
    <div
      role="group"
      aria-label={`Period ${number}`}
      className="flex flex-wrap items-center gap-x-3 gap-y-2 rounded-md border px-3 py-2"
    >
      {DAYS.map((day) => (
        <Checkbox
          key={day}
          className="gap-1.5"
          label={day.charAt(0).toUpperCase() + day.slice(1)}
          checked={period.days.includes(day)}
          onCheckedChange={(checked) =>
            onChange({
              ...period,
              days: DAYS.filter((each) => (each === day ? checked : period.days.includes(each))),
            })
          }
        />
      ))}
      <div className="flex items-center gap-2 sm:ml-auto">
        {timeInput("from", "Opens")}
        to
        {timeInput("to", "Closes")}
        <Button variant="ghost" size="icon-sm" aria-label="Remove the period" onClick={() => onChange()}>
          <X />
        </Button>
      </div>
    </div>
  );
}

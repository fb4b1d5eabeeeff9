"use client";

import { useState, type ReactNode, type SyntheticEvent } from "react";
import { Field } from "./field";
import { Input } from "./input";
import { readTypedTime, toTypedTime, type TypedTime } from "./typed-time";

/** An ISO time. It is undefined when nothing is typed, and null while what is typed cannot be read. */
export type TimeLimit = string | null | undefined;

interface TimeFieldProps {
  label: string;
  initial: TimeLimit;
  hint?: string;
  error?: string;
  onChange: (limit: TimeLimit) => void;
}

/** Two inputs, since a `datetime-local` that has only its date filled in passes for an empty one. */
export function TimeField({ label, initial, hint, error, onChange }: TimeFieldProps): ReactNode {
  const [typed, setTyped] = useState(toTypedTime(initial));

  function change(part: Partial<TypedTime>): void {
    const next = { ...typed, ...part };
    const { instant, problem } = readTypedTime(next);
    setTyped(next);
    onChange(problem ? null : instant);
  }

  function readDate({ currentTarget: { value, validity } }: SyntheticEvent<HTMLInputElement>): void {
    if (value !== typed.date || validity.badInput !== typed.isDateUnfinished)
      change({ date: value, isDateUnfinished: validity.badInput });
  }

  return (
    <Field label={label} hint={hint} error={readTypedTime(typed).problem ?? error}>
      <div className="flex gap-2">
        {/* Half a date raises no change, so the keys are watched too. */}
        <Input
          type="date"
          max="9999-12-31"
          defaultValue={typed.date}
          onChange={readDate}
          onKeyUp={readDate}
          onBlur={readDate}
        />
        <Input
          id={undefined}
          aria-label={`${label}: time of day`}
          autoComplete="off"
          placeholder="00:00"
          className="w-24 shrink-0 tabular-nums"
          value={typed.time}
          onChange={(event) => change({ time: event.target.value })}
        />
      </div>
    </Field>
  );
}

"use client";

import { RadioGroup } from "radix-ui";
import type { ReactNode } from "react";
import { cn } from "./cn";

interface RadioCardsProps<Value extends string> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  options: readonly { value: Value; label: ReactNode; hint?: ReactNode }[];
  disabled?: boolean;
  /** Sets the columns, as in `sm:grid-cols-2`. */
  className?: string;
}

export function RadioCards<Value extends string>({
  label,
  value,
  onChange,
  options,
  disabled,
  className,
}: RadioCardsProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value}
      disabled={disabled}
      onValueChange={(next) => onChange(next as Value)}
      className={cn("relative grid gap-2", className)}
    >
      {options.map((option) => (
        <RadioGroup.Item
          key={option.value}
          value={option.value}
          className="group flex items-start gap-2.5 rounded-md border border-line-strong bg-surface px-3 py-2.5 text-left enabled:hover:border-control aria-checked:border-accent! aria-checked:bg-accent-soft"
        >
          <span className="mt-0.5 size-4 shrink-0 rounded-full border border-control bg-surface group-aria-checked:border-5 group-aria-checked:border-accent" />
          <span className="min-w-0">
            <span className="block font-medium">{option.label}</span>
            {option.hint && <span className="block text-xs text-muted">{option.hint}</span>}
          </span>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}

"use client";

import { Check, Minus } from "lucide-react";
import { Checkbox as Primitive } from "radix-ui";
import { useId, type ComponentProps, type ReactNode } from "react";
import { cn } from "./cn";

type CheckboxProps = Omit<ComponentProps<typeof Primitive.Root>, "onCheckedChange"> & {
  label: ReactNode;
  hint?: ReactNode;
  onCheckedChange?: (checked: boolean) => void;
};

export function Checkbox({ label, hint, className, onCheckedChange, ...props }: CheckboxProps): ReactNode {
  const id = useId();
  return (
    <div className={cn("relative flex items-start gap-2.5", className)}>
      <Primitive.Root
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        className="mt-0.5 grid size-4 shrink-0 place-items-center rounded-sm border border-control bg-surface text-on-accent not-aria-[checked=false]:border-accent not-aria-[checked=false]:bg-accent disabled:opacity-50"
        onCheckedChange={(checked) => onCheckedChange?.(checked === true)}
        {...props}
      >
        <Primitive.Indicator className="[&>svg]:size-3 [&>svg]:stroke-3">
          {props.checked === "indeterminate" ? <Minus /> : <Check />}
        </Primitive.Indicator>
      </Primitive.Root>
      <div className="min-w-0 flex-1">
        <label htmlFor={id} className="block cursor-pointer">
          {label}
        </label>
        {hint && (
          <p id={`${id}-hint`} className="text-xs text-muted">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}

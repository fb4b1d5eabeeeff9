"use client";

import { Switch as Primitive } from "radix-ui";
import { useId, type ComponentProps, type ReactNode } from "react";
import { cn } from "./cn";

type SwitchProps = ComponentProps<typeof Primitive.Root> & { label: ReactNode; hint?: ReactNode };

export function Switch({ label, hint, className, ...props }: SwitchProps): ReactNode {
  const id = useId();
  return (
    <div className={cn("relative flex items-start gap-2.5", className)}>
      <Primitive.Root
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        className="mt-px h-4.5 w-8 shrink-0 rounded-full bg-control p-0.5 disabled:opacity-50 aria-checked:bg-accent"
        {...props}
      >
        <Primitive.Thumb className="block size-3.5 rounded-full bg-surface transition-transform data-[state=checked]:translate-x-3.5" />
      </Primitive.Root>
      <div className="min-w-0">
        <label htmlFor={id} className="block cursor-pointer font-medium">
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

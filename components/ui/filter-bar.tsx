import { ChevronDown, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, type ButtonProps } from "./button";
import { cn } from "./cn";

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

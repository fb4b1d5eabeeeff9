"use client";

import { ChevronDown, Search } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { useFieldControl } from "./field";

// Phones zoom in on a focused field whose text is under 16 px.
const CONTROL = cn(
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-ink shadow-xs max-sm:text-[1rem]",
  "placeholder:text-muted/80 hover:border-control focus-visible:-outline-offset-1 disabled:opacity-60",
  "aria-invalid:border-danger aria-invalid:outline-danger",
);

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input {...useFieldControl()} className={cn(CONTROL, "h-8", className)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return <textarea {...useFieldControl()} rows={3} className={cn(CONTROL, "py-1.5", className)} {...props} />;
}

export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return (
    <div className={cn("relative min-w-0", className)}>
      <select
        {...useFieldControl()}
        className={cn(CONTROL, "h-8 appearance-none truncate pr-8")}
        {...props}
      />
      <ChevronDown className="pointer-events-none absolute top-2 right-2 size-4 text-muted" />
    </div>
  );
}

export function SearchInput({ className, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <div className={cn("relative min-w-0", className)}>
      <Search className="pointer-events-none absolute top-2 left-2.5 size-4 text-muted" />
      <Input type="search" autoComplete="off" spellCheck={false} className="pl-8" {...props} />
    </div>
  );
}

import type { ReactNode } from "react";
import { cn } from "./cn";

/** A stretch of battlement with one small door in it. */
export function LogoMark({ className }: { className?: string }): ReactNode {
  return (
    <svg viewBox="0 0 20 20" aria-hidden className={cn("size-5 shrink-0", className)}>
      <path
        fill="currentColor"
        d="M0 0h4.5v3h3.250V0h4.500v3h3.250V0H20v20h-5v-6.5c0-3.5-2-5.9-5-7.3-3 1.4-5 3.8-5 7.3V20H0z"
      />
      <path className="fill-accent" d="M6.75 20v-6.5c0-2.4 1.2-4.1 3.25-5.3 2.05 1.2 3.25 2.9 3.25 5.3V20z" />
    </svg>
  );
}

export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-2.5 text-[1.0625rem] font-semibold tracking-tight">
      <LogoMark />
      Postern
    </span>
  );
}

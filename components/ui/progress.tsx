import type { ReactNode } from "react";
import { cn } from "./cn";
import { formatNumber } from "./format";
import { toneFill, type Tone } from "./tone";

interface ProgressProps {
  label: string;
  value: number;
  max: number;
  tone?: Tone;
  className?: string;
}

export function Progress({ label, value, max, tone = "accent", className }: ProgressProps): ReactNode {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={value}
      aria-valuemax={max}
      className={cn("h-1.5 overflow-hidden rounded-sm bg-line", className)}
    >
      <div
        className="h-full transition-[width]"
        style={{ width: `${max > 0 ? (value / max) * 100 : 0}%`, background: toneFill(tone) }}
      />
    </div>
  );
}

interface ProportionBarProps {
  parts: readonly { label: string; value: number; tone: Tone }[];
  className?: string;
}

/** How a whole divides. The smallest part stays visible, since one dead delivery in a million matters. */
export function ProportionBar({ parts, className }: ProportionBarProps): ReactNode {
  const present = parts.filter((part) => part.value > 0);
  return (
    <div
      role="img"
      aria-label={parts.map((part) => `${part.label}: ${formatNumber(part.value)}`).join(", ")}
      className={cn(
        "flex h-2 gap-0.5 overflow-hidden rounded-sm",
        present.length === 0 && "bg-line",
        className,
      )}
    >
      {present.map((part) => (
        <div
          key={part.label}
          className="min-w-1"
          style={{ flexGrow: part.value, background: toneFill(part.tone) }}
        />
      ))}
    </div>
  );
}

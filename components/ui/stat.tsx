import type { ReactNode } from "react";
import { Card } from "./card";
import { cn } from "./cn";
import { Link } from "./link";
import { TONE_TEXT, type Tone } from "./tone";

/** One card of `Stat`s: two across on a phone, and all in a row on a wide screen. */
export function StatRow({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    <Card
      className={cn(
        "grid grid-cols-2 *:shadow-[1px_0_var(--line),0_1px_var(--line)] md:auto-cols-fr md:grid-flow-col md:grid-cols-none",
        className,
      )}
    >
      {children}
    </Card>
  );
}

interface StatProps {
  label: string;
  value: ReactNode;
  hint?: ReactNode;
  tone?: Tone;
  href?: string;
}

export function Stat({ label, value, hint, tone, href }: StatProps): ReactNode {
  const content = (
    <>
      <div className="eyebrow">{label}</div>
      <div className={cn("mt-1 text-2xl font-semibold tracking-tight tabular-nums", tone && TONE_TEXT[tone])}>
        {value}
      </div>
      {hint && <div className="mt-0.5 text-xs text-muted">{hint}</div>}
    </>
  );
  return href ? (
    <Link href={href} className="block min-w-0 px-4 py-3.5 -outline-offset-2 hover:bg-ink/3">
      {content}
    </Link>
  ) : (
    <div className="min-w-0 px-4 py-3.5">{content}</div>
  );
}

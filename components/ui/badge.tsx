import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { TONE_TEXT, TONE_WASH, type Tone } from "./tone";

type BadgeProps = ComponentProps<"span"> & {
  tone?: Tone;
  /** Marks a state, as opposed to a plain label. */
  dot?: boolean;
};

export function Badge({ tone = "neutral", dot, className, children, ...props }: BadgeProps): ReactNode {
  return (
    <span
      className={cn(
        "inline-flex h-5 shrink-0 items-center gap-1.5 rounded-sm px-1.5 align-middle text-xs font-medium whitespace-nowrap [&>svg]:size-3",
        TONE_WASH[tone],
        TONE_TEXT[tone],
        className,
      )}
      {...props}
    >
      {dot && <span className="size-1.5 rounded-full bg-current" />}
      {children}
    </span>
  );
}

import { CircleAlert, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { cn } from "./cn";
import { Skeleton } from "./skeleton";
import { TONE_TEXT, TONE_WASH, type Tone } from "./tone";

interface EmptyStateProps {
  icon: ReactNode;
  title: string;
  tone?: Tone;
  action?: ReactNode;
  children?: ReactNode;
}

/** Nothing has ever been here. Says what would put something here. */
export function EmptyState({ icon, title, tone = "accent", action, children }: EmptyStateProps): ReactNode {
  return (
    <div className="flex flex-col items-center px-6 py-12 text-center">
      <div className="flex w-24 justify-center border-b border-line-strong">
        <div
          className={cn(
            "grid h-14 w-12 place-items-center rounded-t-full border border-b-0 border-current/25 pt-2 [&>svg]:size-5",
            TONE_WASH[tone],
            TONE_TEXT[tone],
          )}
        >
          {icon}
        </div>
      </div>
      <p className="mt-4 text-base font-semibold">{title}</p>
      {children && <div className="mt-1 max-w-md wrap-anywhere text-muted">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function NoMatchState({ noun, onClear }: { noun: string; onClear: () => void }): ReactNode {
  return (
    <EmptyState
      icon={<SearchX />}
      tone="neutral"
      title={`No ${noun} match`}
      action={<Button onClick={onClear}>Clear filters</Button>}
    >
      Nothing fits all of this. Check the spelling, or remove a filter.
    </EmptyState>
  );
}

interface ErrorStateProps {
  title?: string;
  error: unknown;
  onRetry?: () => void;
}

export function ErrorState({
  title = "This could not be loaded",
  error,
  onRetry,
}: ErrorStateProps): ReactNode {
  return (
    <div role="alert">
      <EmptyState
        icon={<CircleAlert />}
        tone="danger"
        title={title}
        action={onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
      >
        {error instanceof Error && error.message}
      </EmptyState>
    </div>
  );
}

export function LoadingState({ rows = 4 }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="divide-y">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="flex h-11 items-center gap-6 px-4">
          <Skeleton className="h-3 w-16" />
          <Skeleton className={cn("h-3", row % 2 ? "w-1/4" : "w-2/5")} />
          <Skeleton className="ml-auto h-3 w-20" />
        </div>
      ))}
    </div>
  );
}

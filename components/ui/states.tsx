import { CircleAlert, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { Callout } from "./callout";
import { cn } from "./cn";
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
    <div className="flex flex-col items-center px-6 pt-7 pb-12 text-center">
      <div className="relative isolate grid h-24 w-64 max-w-full place-items-center">
        <div className="absolute inset-0 -z-10 ashlar mask-radial-from-20% mask-radial-to-70% bg-size-[36px_28px]" />
        <div
          className={cn(
            "grid size-11 place-items-center rounded-lg border border-current/25 [&>svg]:size-5",
            TONE_WASH[tone],
            TONE_TEXT[tone],
          )}
        >
          {icon}
        </div>
      </div>
      <p className="mt-1 text-base font-semibold">{title}</p>
      {children && <div className="mt-1 max-w-md wrap-anywhere text-muted">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

interface NoMatchStateProps {
  noun: string;
  onClear: () => void;
  /** The likely reason, where one is known. */
  children?: ReactNode;
}

export function NoMatchState({ noun, onClear, children }: NoMatchStateProps): ReactNode {
  return (
    <EmptyState
      icon={<SearchX />}
      tone="neutral"
      title={`No ${noun} match`}
      action={<Button onClick={onClear}>Clear filters</Button>}
    >
      {children || "Nothing fits all of this. Check the spelling, or remove a filter."}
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

export function Skeleton({ className }: { className?: string }): ReactNode {
  return <span aria-hidden className={cn("block h-4 animate-pulse rounded-sm bg-line", className)} />;
}

interface QueryStateProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  loading?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, or why there is none. When a refresh fails, the old data stays, marked as old. */
export function QueryState<Data>({
  query,
  loading = <LoadingState />,
  children,
}: QueryStateProps<Data>): ReactNode {
  if (query.data === undefined) {
    return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : loading;
  }
  return (
    <>
      {query.error && (
        <Callout tone="warning" role="status" title="This may be out of date" className="m-2">
          {query.error.message}
        </Callout>
      )}
      {children(query.data)}
    </>
  );
}

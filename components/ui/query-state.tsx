import type { ReactNode } from "react";
import { Callout } from "./callout";
import { ErrorState, LoadingState } from "./states";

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

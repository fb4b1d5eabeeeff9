import { keepPreviousData, type UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import type { Paging } from "@/components/ui/pager";
import { withQuery, type Page, type QueryParams } from "./client";
import { useApiQuery, type ApiQueryOptions } from "./use-api";

export interface CursorList<Item> {
  query: UseQueryResult<Page<Item>>;
  items: Item[];
  paging: Paging;
}

const NO_ITEMS: never[] = [];

/** One page of a list at a time. A change of filters goes back to the first. */
export function useCursorList<Item>(
  path: string,
  params: QueryParams = {},
  options: ApiQueryOptions<Page<Item>> = {},
): CursorList<Item> {
  const filters = withQuery(path, params);
  const [trail, setTrail] = useState({ filters, cursors: [] as string[] });
  if (trail.filters !== filters) setTrail({ filters, cursors: [] });
  const cursors = trail.filters === filters ? trail.cursors : [];

  const query = useApiQuery<Page<Item>>(
    path,
    { ...params, cursor: cursors.at(-1) },
    { placeholderData: keepPreviousData, ...options },
  );
  const next = query.data?.next_cursor;

  return {
    query,
    items: query.data?.data ?? NO_ITEMS,
    paging: {
      page: cursors.length + 1,
      hasNewer: cursors.length > 0,
      hasOlder: Boolean(next),
      newer: () => setTrail({ filters, cursors: cursors.slice(0, -1) }),
      older: () => {
        if (next && !query.isPlaceholderData) setTrail({ filters, cursors: [...cursors, next] });
      },
    },
  };
}

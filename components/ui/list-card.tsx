import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Card } from "./card";
import { cn } from "./cn";
import { Pager, type Paging } from "./pager";
import { QueryState } from "./query-state";

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

export interface CursorList<Item> {
  query: UseQueryResult<Page<Item>>;
  items: Item[];
  paging: Paging;
}

interface ListCardProps<Item> {
  list: CursorList<Item>;
  /** Shown in place of the table when there are no rows. */
  empty: ReactNode;
  children: ReactNode;
}

export function ListCard<Item>({ list, empty, children }: ListCardProps<Item>): ReactNode {
  return (
    <Card
      aria-busy={list.query.isPlaceholderData}
      className={cn(list.query.isPlaceholderData && "cursor-progress")}
    >
      <QueryState query={list.query}>{({ data }) => (data.length > 0 ? children : empty)}</QueryState>
      <Pager paging={list.paging} />
    </Card>
  );
}

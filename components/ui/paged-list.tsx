import type { UseQueryResult } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { Card } from "./card";
import { cn } from "./cn";
import { QueryState } from "./states";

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
  /** For a list that is not in order of time. */
  isRanked?: boolean;
  children: ReactNode;
}

export function ListCard<Item>({ list, empty, isRanked, children }: ListCardProps<Item>): ReactNode {
  return (
    <Card
      aria-busy={list.query.isPlaceholderData}
      className={cn(list.query.isPlaceholderData && "cursor-progress")}
    >
      <QueryState query={list.query}>{({ data }) => (data.length > 0 ? children : empty)}</QueryState>
      <Pager paging={list.paging} isRanked={isRanked} />
    </Card>
  );
}

export interface Paging {
  page: number;
  hasNewer: boolean;
  hasOlder: boolean;
  newer: () => void;
  older: () => void;
}

export function Pager({ paging, isRanked }: { paging: Paging; isRanked?: boolean }): ReactNode {
  if (!paging.hasNewer && !paging.hasOlder) return null;
  return (
    <div className="flex items-center gap-2 border-t px-4 py-2">
      <span aria-live="polite" className="mr-auto text-xs text-muted tabular-nums">
        Page {paging.page}
      </span>
      <Button size="sm" disabled={!paging.hasNewer} onClick={paging.newer}>
        <ChevronLeft />
        {isRanked ? "Previous" : "Newer"}
      </Button>
      <Button size="sm" disabled={!paging.hasOlder} onClick={paging.older}>
        {isRanked ? "Next" : "Older"}
        <ChevronRight />
      </Button>
    </div>
  );
}

import type { ReactNode } from "react";
import type { CursorList } from "@/components/api/use-cursor-list";
import { Card } from "./card";
import { cn } from "./cn";
import { Pager } from "./pager";
import { QueryState } from "./query-state";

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

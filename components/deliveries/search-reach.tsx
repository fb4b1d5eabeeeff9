import { Search, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type { CursorList } from "@/components/ui/paged-list";
import { EmptyState } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { timeOfId } from "@/lib/base/ids";
import type { Delivery } from "@/lib/delivery/history/schemas";

export const PAGE_SIZE = 50;

/** The cursor is the id of the last delivery that was looked at, and an id holds the time of its making. */
function Reach({ cursor }: { cursor: string }): ReactNode {
  const time = new Date(timeOfId(cursor));
  return (
    <>
      Postern has looked back as far as <Time value={time.toISOString()} />. Older deliveries may match.
    </>
  );
}

/** Under rows that do not fill their page, which would otherwise pass for all that there are. */
export function ShortPageNote({ list }: { list: CursorList<Delivery> }): ReactNode {
  const cursor = list.query.data?.next_cursor;
  if (!cursor || list.items.length >= PAGE_SIZE) return null;
  return (
    <p className="border-t px-4 py-2 text-xs text-muted">
      <Reach cursor={cursor} />
    </p>
  );
}

/** An empty page speaks only for the stretch that it covers. `children` shows when that is the whole list. */
export function EmptyPage({
  list,
  children,
}: {
  list: CursorList<Delivery>;
  children: ReactNode;
}): ReactNode {
  const { query, paging } = list;
  const cursor = query.data?.next_cursor;
  if (cursor) {
    return (
      <EmptyState
        icon={<Search />}
        tone="neutral"
        title={paging.hasNewer ? "No more found yet" : "None found yet"}
        action={
          <Button loading={query.isPlaceholderData} onClick={paging.older}>
            Look further back
          </Button>
        }
      >
        <p role="status">
          <Reach cursor={cursor} />
        </p>
      </EmptyState>
    );
  }
  if (!paging.hasNewer) return children;
  return (
    <EmptyState icon={<SearchX />} tone="neutral" title="No older deliveries match">
      There is nothing further back to look at.
    </EmptyState>
  );
}

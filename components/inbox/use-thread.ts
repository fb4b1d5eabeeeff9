import { useInfiniteQuery, type InfiniteData, type UseInfiniteQueryResult } from "@tanstack/react-query";
import { useState, type UIEvent } from "react";
import { api } from "@/components/api/client";
import type { MessagePage } from "@/lib/inbox/schemas";

/** Less than the shortest message, so that none fits below the fold. */
const END_SLACK_PX = 24;

export interface ThreadState {
  query: UseInfiniteQueryResult<InfiniteData<MessagePage>>;
  /** How far the log was when the end of the thread was last on screen. */
  seenSeq: number | undefined;
  showEnd: () => void;
  /** For the element that scrolls. It is a reversed column, whose end is at 0. */
  scrollerProps: { ref: (element: HTMLElement | null) => void; onScroll: (event: UIEvent) => void };
}

export function useThread(conversationId: string): ThreadState {
  const query = useInfiniteQuery({
    queryKey: ["/v1/messages", { conversation_id: conversationId }, "thread"],
    queryFn: ({ pageParam, signal }) =>
      api.get(
        "/v1/messages",
        { query: { conversation_id: [conversationId], cursor: pageParam } },
        { signal },
      ),
    initialPageParam: "",
    getNextPageParam: ({ next_cursor }) => next_cursor,
    refetchInterval: 1500,
  });
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [seqAtLeavingEnd, setSeqAtLeavingEnd] = useState<number>();
  const seenSeq = seqAtLeavingEnd ?? query.data?.pages[0]?.applied_seq;
  return {
    query,
    seenSeq,
    showEnd: () => scroller?.scrollTo({ top: 0 }),
    scrollerProps: {
      ref: setScroller,
      onScroll: ({ currentTarget }) =>
        setSeqAtLeavingEnd(currentTarget.scrollTop < -END_SLACK_PX ? seenSeq : undefined),
    },
  };
}

"use client";

import { useEffect, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation, useApiQuery } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { LoadingState, QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { InboxStatus } from "@/lib/inbox/schemas";
import type { LeftOutEvent } from "@/lib/log/follow/schemas";

const MAX_LISTED = 200;

interface LeftOutEventsProps {
  count: number;
  /** A phone has no room for both the list and a conversation. */
  isConversationOpen: boolean;
}

export function LeftOutEvents({ count, isConversationOpen }: LeftOutEventsProps): ReactNode {
  const canOperate = useCan("operate");
  const query = useApiQuery(
    "/v1/inbox/left-out",
    { query: { limit: MAX_LISTED } },
    {
      enabled: count > 0,
      refetchInterval: ({ state }) => (state.data?.data.some(({ is_waiting }) => is_waiting) ? 1000 : 5000),
    },
  );
  // The input is the list as it stood at the press, against which a new failure shows.
  const apply = useApiMutation<InboxStatus, LeftOutEvent[]>(() => api.post("/v1/inbox/left-out/apply"), {
    invalidates: ["/v1/inbox"],
  });
  const events = query.data?.data ?? [];
  // The list is read more often than the count, so it is the better witness when it is whole.
  const total = count > 0 && query.data?.next_cursor === null ? events.length : count;

  const { isSuccess: wasAsked, reset } = apply;
  useEffect(() => {
    if (!wasAsked || total > 0) return;
    toast.success("No events are left out of the inbox now.");
    reset();
  }, [wasAsked, total, reset]);
  if (total === 0) return null;

  const hasFailedAgain = ({ seq, failed_at, is_waiting }: LeftOutEvent): boolean =>
    !is_waiting &&
    (apply.variables ?? []).some((before) => before.seq === seq && before.failed_at !== failed_at);
  const isWaiting = events.some(({ is_waiting }) => is_waiting);
  const them = total === 1 ? "it" : "them";
  let outlook = `Once the cause is mended, ${canOperate ? "apply" : "an operator can apply"} ${them} again.`;
  if (isWaiting) outlook = `Waiting for a worker to try ${them} again.`;
  else if (events.some(hasFailedAgain))
    outlook = `The inbox failed again. Report the error, and apply ${them} once it is mended.`;

  return (
    <section aria-label="Left-out events" className="shrink-0 space-y-2">
      <Callout
        tone="warning"
        role="status"
        title="The inbox is incomplete"
        action={
          canOperate && (
            <Button loading={apply.isPending} onClick={() => apply.mutate(events)}>
              Apply again
            </Button>
          )
        }
      >
        It failed on {formatCount(total, "event")} and went on without {them}. Only the inbox is affected:
        events are stored and delivered as usual. {outlook}
      </Callout>
      <div
        className={cn(
          "relative max-h-40 overflow-y-auto rounded-lg border bg-surface",
          isConversationOpen && "max-md:hidden",
        )}
      >
        <QueryState query={query} loading={<LoadingState rows={1} />}>
          {({ data, next_cursor }) => (
            <>
              <ul className="divide-y">
                {data.map((event) => (
                  <LeftOutRow key={event.seq} event={event} hasFailedAgain={hasFailedAgain(event)} />
                ))}
              </ul>
              {next_cursor !== null && (
                <p className="border-t px-4 py-2 text-xs text-muted">
                  These are the oldest {formatNumber(data.length)}. Applying again takes in the others too.
                </p>
              )}
            </>
          )}
        </QueryState>
      </div>
    </section>
  );
}

function LeftOutRow({ event, hasFailedAgain }: { event: LeftOutEvent; hasFailedAgain: boolean }): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-1 px-4 py-2 text-xs">
      <Link href={`/events?event=${event.event_id}`} className="link font-mono wrap-anywhere">
        {event.type} #{event.seq}
      </Link>
      <span className="min-w-0 flex-1 basis-56 wrap-anywhere">{event.error}</span>
      {event.is_waiting ? (
        <Badge dot tone="accent">
          Waiting
        </Badge>
      ) : (
        <span className="flex items-center gap-2 text-muted">
          <Badge dot tone="warning">
            {hasFailedAgain ? "Failed again" : "Failed"}
          </Badge>
          <RelativeTime value={event.failed_at} />
        </span>
      )}
    </li>
  );
}

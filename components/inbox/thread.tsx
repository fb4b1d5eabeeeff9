"use client";

import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { formatTime } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";
import type { Message } from "@/lib/log/messages/schemas";
import { MessageBubble } from "./message-bubble";
import { MessageSheet } from "./message-sheet";
import type { ThreadState } from "./use-thread";

const dayOf = ({ timestamp, created_at }: Message): string => formatTime(timestamp ?? created_at, "date");

export function Thread({ query, scrollerProps }: ThreadState): ReactNode {
  const [inspectedId, inspect] = useQueryState("message");
  const messages = query.data?.pages.flatMap(({ data }) => data).reverse() ?? [];
  const byWamid = new Map(messages.map((message) => [message.wamid, message]));

  return (
    // A reversed column starts at its end and stays there as messages come.
    <div
      {...scrollerProps}
      className="relative flex min-h-0 flex-1 flex-col-reverse overflow-y-auto bg-canvas"
    >
      <QueryState query={query}>
        {() => (
          <div className="flex flex-col items-center gap-3 p-3 sm:p-4">
            {query.hasNextPage && (
              <Button size="sm" loading={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                Show earlier messages
              </Button>
            )}
            {messages.length === 0 && (
              <p className="py-6 text-muted">No message of this conversation is kept.</p>
            )}
            <ol aria-label="Messages" className="flex w-full flex-col gap-2">
              {messages.map((message, index) => (
                <li key={message.id} className="flex flex-col">
                  {dayOf(message) !== (index > 0 && dayOf(messages[index - 1] ?? message)) && (
                    <p className="self-center pt-1 pb-3 text-xs text-muted">{dayOf(message)}</p>
                  )}
                  <MessageBubble
                    message={message}
                    quoted={byWamid.get(message.reply_to_wamid ?? "")}
                    onInspect={() => inspect(message.id)}
                  />
                </li>
              ))}
            </ol>
          </div>
        )}
      </QueryState>
      {inspectedId !== null && <MessageSheet id={inspectedId} onClose={() => inspect(null)} />}
    </div>
  );
}

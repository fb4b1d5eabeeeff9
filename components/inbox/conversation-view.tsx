"use client";

import { MessageSquareOff } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "@/components/api/api-error";
import { useCan } from "@/components/api/me";
import { useApiQuery } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { EmptyState, QueryState } from "@/components/ui/states";
import { ConversationHeader } from "./conversation-header";
import { ReplyBox } from "./reply-box";
import { TextReply } from "./text-reply";
import { Thread } from "./thread";
import { useThread } from "./use-thread";

export function ConversationView({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useApiQuery("/v1/conversations/{id}", { path: { id } }, { refetchInterval: 3000 });
  const thread = useThread(id);
  const canOperate = useCan("operate");
  return (
    <section aria-label="Conversation" className="flex min-w-0 flex-1 flex-col">
      {query.error instanceof ApiError && query.error.status === 404 ? (
        <>
          <EmptyState
            icon={<MessageSquareOff />}
            tone="neutral"
            title="This conversation is gone"
            action={<Button onClick={onClose}>Back to the list</Button>}
          >
            It has expired, or its contact was erased or merged with another.
          </EmptyState>
          <div className="px-3 pb-3">
            <TextReply conversationId={id} />
          </div>
        </>
      ) : (
        <QueryState query={query}>
          {(conversation) => (
            <>
              <ConversationHeader conversation={conversation} thread={thread} onClose={onClose} />
              <Thread {...thread} />
              {canOperate && <ReplyBox conversation={conversation} onSent={thread.showEnd} />}
            </>
          )}
        </QueryState>
      )}
    </section>
  );
}

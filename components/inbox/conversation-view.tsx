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
import { Thread } from "./thread";

export function ConversationView({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useApiQuery("/v1/conversations/{id}", { path: { id } }, { refetchInterval: 3000 });
  const canOperate = useCan("operate");
  return (
    <section aria-label="Conversation" className="flex min-w-0 flex-1 flex-col">
      {query.error instanceof ApiError && query.error.status === 404 ? (
        <EmptyState
          icon={<MessageSquareOff />}
          tone="neutral"
          title="This conversation is gone"
          action={<Button onClick={onClose}>Back to the list</Button>}
        >
          It has expired, or its contact was erased or merged with another.
        </EmptyState>
      ) : (
        <QueryState query={query}>
          {(conversation) => (
            <>
              <ConversationHeader conversation={conversation} onClose={onClose} />
              <Thread conversationId={conversation.id} />
              {canOperate && <ReplyBox conversation={conversation} />}
            </>
          )}
        </QueryState>
      )}
    </section>
  );
}

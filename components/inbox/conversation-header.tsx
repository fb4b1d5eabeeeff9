"use client";

import { Check, ChevronLeft, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import type { Conversation } from "@/lib/inbox/schemas";
import { ContactActions } from "./contact-actions";
import { addressOf, titleOf, useNumbers } from "./names";
import { ReplyWindow } from "./reply-box";
import type { ThreadState } from "./use-thread";

interface HeaderProps {
  conversation: Conversation;
  thread: ThreadState;
  onClose: () => void;
}

export function ConversationHeader({ conversation, thread, onClose }: HeaderProps): ReactNode {
  const { id, contact, status, phone_number_id } = conversation;
  const isResolved = status === "resolved";
  const canOperate = useCan("operate");
  const numbers = useNumbers();
  const toggle = useApiMutation(
    () =>
      api.patch("/v1/conversations/{id}", {
        path: { id },
        body: isResolved ? { status: "open" } : { status: "resolved", seen_seq: thread.seenSeq },
      }),
    {
      invalidates: ["/v1/conversations", "/v1/messages"],
      onError: (error) => {
        toast.error(error.message);
        thread.showEnd();
      },
    },
  );
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-b px-3 py-2.5 sm:px-4">
      <div className="flex min-w-0 flex-1 basis-56 items-center gap-1">
        <Button
          variant="ghost"
          size="icon"
          aria-label="Back to the list"
          className="-ml-1 md:hidden"
          onClick={onClose}
        >
          <ChevronLeft />
        </Button>
        <div className="min-w-0">
          <h2 className="truncate text-base font-semibold">
            <bdi>{titleOf(conversation)}</bdi>
          </h2>
          <p className="truncate text-xs text-muted tabular-nums">
            {contact ? addressOf(contact) : "Group"} via {numbers.nameOf(phone_number_id)}
          </p>
        </div>
      </div>
      <div className="flex flex-wrap items-center gap-2">
        {isResolved && <Badge>Resolved</Badge>}
        <ReplyWindow conversation={conversation} />
        {canOperate && (
          <Button
            size="sm"
            loading={toggle.isPending}
            disabled={!isResolved && thread.seenSeq === undefined}
            onClick={() => toggle.mutate()}
          >
            {isResolved ? <RotateCcw /> : <Check />}
            {isResolved ? "Reopen" : "Resolve"}
          </Button>
        )}
        {contact && <ContactActions contact={contact} menuLabel="More actions" onErased={onClose} />}
      </div>
    </div>
  );
}

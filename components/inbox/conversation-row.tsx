import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { RelativeTime } from "@/components/ui/time";
import type { Conversation } from "@/lib/inbox/schemas";
import { summaryOf, titleOf } from "./names";
import { useNumbers } from "./use-numbers";

interface ConversationRowProps {
  conversation: Conversation;
  isSelected: boolean;
  onSelect: () => void;
}

export function ConversationRow({ conversation, isSelected, onSelect }: ConversationRowProps): ReactNode {
  const { last_message: last, status, last_message_at, created_at, phone_number_id } = conversation;
  const numbers = useNumbers();
  return (
    <li>
      <button
        type="button"
        aria-current={isSelected}
        onClick={onSelect}
        className={cn(
          "block w-full px-3 py-2.5 text-left -outline-offset-2",
          isSelected ? "bg-accent-soft" : "hover:bg-sunken",
        )}
      >
        <span className="flex items-baseline justify-between gap-2">
          <bdi className="truncate font-medium">{titleOf(conversation)}</bdi>
          <RelativeTime value={last_message_at ?? created_at} className="text-xs text-muted" />
        </span>
        <span className="mt-0.5 flex h-5 items-center gap-2">
          <span className="min-w-0 flex-1 truncate text-muted">
            {last?.direction === "outbound" && last.type !== null && "You: "}
            <bdi>{last ? summaryOf(last) : "No messages"}</bdi>
          </span>
          {last?.status === "failed" && <Badge tone="danger">Failed</Badge>}
          {status === "resolved" && <Badge>Resolved</Badge>}
        </span>
        {numbers.count > 1 && (
          <span className="block truncate text-xs text-muted">via {numbers.nameOf(phone_number_id)}</span>
        )}
      </button>
    </li>
  );
}

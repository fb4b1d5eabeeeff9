"use client";

import { Inbox } from "lucide-react";
import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { useDeferredValue, type ReactNode } from "react";
import { useApiQuery, useCursorList } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { SearchInput } from "@/components/ui/input";
import { Pager } from "@/components/ui/paged-list";
import { SegmentedControl } from "@/components/ui/segmented-control";
import { EmptyState, NoMatchState, QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { Conversation } from "@/lib/inbox/schemas";
import { summaryOf, titleOf, useNumbers } from "./names";
import { OtherPeople } from "./other-people";
import { useReplyDraft, useSendFailure, useTemplateDraft } from "./use-drafts";

const STATUSES = [
  { value: "all", label: "All" },
  { value: "open", label: "Open" },
  { value: "resolved", label: "Resolved" },
] as const;

const PARSERS = {
  q: parseAsString.withDefault(""),
  status: parseAsStringLiteral(STATUSES.map(({ value }) => value)).withDefault("all"),
};

interface ConversationListProps {
  selectedId: string | null;
  onSelect: (id: string) => void;
}

export function ConversationList({ selectedId, onSelect }: ConversationListProps): ReactNode {
  const [{ q, status }, setFilters] = useQueryStates(PARSERS);
  const search = useDeferredValue(q.trim());
  const list = useCursorList(
    "/v1/conversations",
    { query: { q: search, status: status === "all" ? undefined : [status], include_last_message: true } },
    { refetchInterval: 3000 },
  );
  const others = useApiQuery(
    "/v1/contacts",
    { query: { q: search, has_conversation: false, limit: 20 } },
    { enabled: search !== "" },
  );

  function nothing(): ReactNode {
    if (search && others.data?.data.length !== 0) return null;
    if (search) return <NoMatchState noun="conversations" onClear={() => setFilters(null)} />;
    if (status !== "all") {
      const action = <Button onClick={() => setFilters(null)}>Show all</Button>;
      return (
        <EmptyState icon={<Inbox />} tone="neutral" title={`No ${status} conversations`} action={action} />
      );
    }
    return (
      <EmptyState icon={<Inbox />} title="No conversations yet">
        One appears when someone writes to a number of yours. Samples and direct numbers stay out of the
        inbox.
      </EmptyState>
    );
  }

  return (
    <>
      <div role="search" className="flex flex-col gap-2 border-b p-3">
        <SearchInput
          aria-label="Search conversations"
          placeholder="Name, number or group"
          maxLength={200}
          value={q}
          onChange={(event) => setFilters({ q: event.target.value })}
        />
        <SegmentedControl
          label="Status"
          options={STATUSES}
          value={status}
          onChange={(next) => setFilters({ status: next })}
        />
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <QueryState query={list.query}>
          {({ data }) =>
            data.length === 0 ? (
              nothing()
            ) : (
              <ul aria-label="Conversations" className="divide-y border-b">
                {data.map((conversation) => (
                  <ConversationRow
                    key={conversation.id}
                    conversation={conversation}
                    isSelected={conversation.id === selectedId}
                    onSelect={() => onSelect(conversation.id)}
                  />
                ))}
              </ul>
            )
          }
        </QueryState>
        {search && (
          <QueryState query={others} loading={null}>
            {(people) => people.data.length > 0 && <OtherPeople people={people} />}
          </QueryState>
        )}
      </div>
      <Pager paging={list.paging} />
    </>
  );
}

interface ConversationRowProps {
  conversation: Conversation;
  isSelected: boolean;
  onSelect: () => void;
}

function ConversationRow({ conversation, isSelected, onSelect }: ConversationRowProps): ReactNode {
  const { last_message: last, status, last_message_at, created_at, phone_number_id } = conversation;
  const numbers = useNumbers();
  const [reply] = useReplyDraft(conversation.id);
  const [template] = useTemplateDraft(conversation.id);
  const [failure] = useSendFailure(conversation.id);
  const hasDraft = reply.trim() !== "" || Boolean(template?.chosen);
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
            {last?.direction === "outbound" &&
              last.type !== null &&
              (last.automation ? "Automatic: " : "You: ")}
            <bdi>{last ? summaryOf(last) : "No messages"}</bdi>
          </span>
          {hasDraft && !isSelected && <Badge>Draft</Badge>}
          {(failure || last?.status === "failed") && <Badge tone="danger">Failed</Badge>}
          {status === "resolved" && <Badge>Resolved</Badge>}
        </span>
        {numbers.count > 1 && (
          <span className="block truncate text-xs text-muted">via {numbers.nameOf(phone_number_id)}</span>
        )}
      </button>
    </li>
  );
}

"use client";

import { MessagesSquare } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { formatCount } from "@/components/ui/format";
import { PageHeader } from "@/components/ui/page-header";
import { EmptyState } from "@/components/ui/states";
import type { InboxStatus } from "@/lib/inbox/schemas";
import { ConversationList } from "./conversation-list";
import { ConversationView } from "./conversation-view";
import { LeftOutEvents } from "./left-out-events";

export function InboxPage(): ReactNode {
  const [selectedId, select] = useQueryState("conversation", { history: "push" });
  const status = useApiQuery("/v1/inbox", {}, { refetchInterval: 5000 }).data;
  return (
    <div className="-mb-10 flex h-[calc(100dvh-6.25rem-var(--bar))] min-h-120 flex-col gap-5 lg:h-[calc(100dvh-3.25rem-var(--bar))]">
      <div className={cn(selectedId !== null && "max-md:sr-only")}>
        <PageHeader title="Inbox" description="Your numbers' conversations, as the event log tells them." />
      </div>
      {status && <InboxLag status={status} />}
      <LeftOutEvents count={status?.left_out ?? 0} isConversationOpen={selectedId !== null} />
      <Card className="flex min-h-96 flex-1">
        <div
          className={cn(
            "flex w-full min-w-0 shrink-0 flex-col md:w-80 md:border-r",
            selectedId !== null && "max-md:hidden",
          )}
        >
          <ConversationList selectedId={selectedId} onSelect={select} />
        </div>
        {selectedId === null ? (
          <div className="grid flex-1 place-items-center bg-canvas max-md:hidden">
            <EmptyState icon={<MessagesSquare />} tone="neutral" title="Choose a conversation">
              Each message shows how far it got, and leads to its events and deliveries.
            </EmptyState>
          </div>
        ) : (
          <ConversationView key={selectedId} id={selectedId} onClose={() => select(null)} />
        )}
      </Card>
    </div>
  );
}

/** More than a busy number brings between two batches. */
const NOTICEABLE_LAG = 20_000;

function InboxLag({ status }: { status: InboxStatus }): ReactNode {
  const lag = status.last_seq - status.applied_seq;
  if (!status.is_rebuilding && lag < NOTICEABLE_LAG) return null;
  return (
    <Callout
      tone="warning"
      role="status"
      title={status.is_rebuilding ? "The inbox is being rebuilt" : "The inbox is behind"}
    >
      It has {formatCount(lag, "event")} still to apply, so messages may be missing here. They are safe in the
      log.
    </Callout>
  );
}

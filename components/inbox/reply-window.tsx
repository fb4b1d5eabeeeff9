"use client";

import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Countdown } from "@/components/ui/time";
import { useNow } from "@/components/ui/use-now";
import { HOUR } from "@/lib/base/clock";
import type { Conversation } from "@/lib/inbox/schemas";

/** Milliseconds until the 24-hour window shuts: none or fewer once it has. */
export function useWindowLeft({ window_expires_at }: Conversation): number {
  const now = useNow();
  return window_expires_at === null ? 0 : Date.parse(window_expires_at) - now;
}

export function ReplyWindow({ conversation }: { conversation: Conversation }): ReactNode {
  const left = useWindowLeft(conversation);
  if (conversation.window_expires_at === null || left <= 0) return <Badge dot>Window shut</Badge>;
  return (
    <Badge dot tone={left < HOUR ? "warning" : "success"} className="tabular-nums">
      <span>
        Window shuts <Countdown value={conversation.window_expires_at} />
      </span>
    </Badge>
  );
}

"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { Callout } from "@/components/ui/callout";
import { formatCount } from "@/components/ui/format";

/** More than a busy number brings between two batches. */
const NOTICEABLE_LAG = 20_000;

export function InboxLag(): ReactNode {
  const status = useApiQuery("/v1/inbox", {}, { refetchInterval: 5000 }).data;
  if (!status) return null;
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

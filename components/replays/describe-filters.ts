import { formatTime } from "@/components/ui/format";
import type { Replay } from "@/lib/delivery/replays/schemas";
import { STATUS_LABELS } from "./replay-draft";

export function describeFilters({
  status,
  event_types,
  from,
  to,
  from_seq,
  to_seq,
}: Replay["filters"]): string {
  const parts = [
    status?.map((name) => STATUS_LABELS[name]).join(", ") ?? "All events",
    event_types?.join(", "),
    from && `from ${formatTime(from, "minute")}`,
    to && `before ${formatTime(to, "minute")}`,
    from_seq && `from #${from_seq}`,
    to_seq && `to #${to_seq}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

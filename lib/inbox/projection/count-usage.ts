import { DAY } from "@/lib/base/clock";
import { isPlaceholder, type Part } from "@/lib/log/messages/parts";
import type { Draft, UsageCounter } from "./draft";

const COUNTED_STATUSES = ["sent", "delivered", "read", "failed"] as const;

function counterOf(part: Part): UsageCounter | undefined {
  if (part.kind === "status") return COUNTED_STATUSES.find((status) => status === part.item.status);
  if (part.kind !== "content" || part.isHistory || part.origin === "api" || isPlaceholder(part))
    return undefined;
  return part.origin === "contact" ? "received" : "echoed";
}

export function countUsage(draft: Draft, part: Part, wabaId: string | null): void {
  const { phoneNumberId, storedAt } = part;
  const counter = counterOf(part);
  if (!counter || phoneNumberId === null) return;
  const day = Math.floor(storedAt / DAY);
  const key = `${day}:${phoneNumberId}`;
  const usage = draft.usage.get(key) ?? {
    ...{ day, phoneNumberId, wabaId },
    ...{ received: 0, echoed: 0, sent: 0, delivered: 0, read: 0, failed: 0 },
  };
  usage[counter]++;
  draft.usage.set(key, usage);
}

import { DAY } from "@/lib/base/clock";
import type { SqlRunner } from "@/lib/base/db/sql";
import { countMessages } from "@/lib/inbox/usage/count-messages";
import type { MessageRef } from "@/lib/inbox/usage/marks";
import { outcomeOf } from "@/lib/inbox/usage/outcome";
import { isPlaceholder, type Part } from "@/lib/log/messages/parts";
import type { Draft, OutboundNote, UsageCounter } from "./draft";

function addToDay(draft: Draft, { storedAt, phoneNumberId, wabaId }: Omit<OutboundNote, "key" | "outcome">, counter: UsageCounter): void {
  if (phoneNumberId === null) return;
  const day = Math.floor(storedAt / DAY);
  const key = `${day}:${phoneNumberId}`;
  const usage = draft.usage.get(key) ?? {
    ...{ day, phoneNumberId, wabaId },
    ...{ received: 0, echoed: 0, sent: 0, delivered: 0, read: 0, failed: 0 },
  };
  usage[counter]++;
  draft.usage.set(key, usage);
}

/** Counts a message that was received or echoed. What a part says of an outbound one waits for `countOutbound`. */
export function noteUsage(draft: Draft, part: Part, wabaId: string | null): void {
  const { key, storedAt, phoneNumberId } = part;
  const outcome = outcomeOf(part);
  if (outcome) draft.outbound.push({ key, outcome, storedAt, phoneNumberId, wabaId });
  if (part.kind !== "content" || part.isHistory || part.origin === "api" || isPlaceholder(part)) return;
  addToDay(draft, { storedAt, phoneNumberId, wabaId }, part.origin === "contact" ? "received" : "echoed");
}

/**
 * Counts the batch's outbound messages for the reports. What those gain is also what `usage.daily` gains, so the
 * two agree. Gives each message's bucket by its id.
 */
export async function countOutbound(
  db: SqlRunner,
  draft: Draft,
  messagesByKey: Map<string, MessageRef>,
): Promise<Map<string, string>> {
  const { gains, bucketIds } = await countMessages(
    db,
    draft.known.workspaceId,
    draft.outbound.map(({ key, outcome }) => ({ message: messagesByKey.get(key) as MessageRef, outcome })),
  );
  draft.outbound.forEach((note, index) => gains[index]?.forEach((stage) => addToDay(draft, note, stage)));
  return bucketIds;
}

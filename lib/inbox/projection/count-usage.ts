import { DAY } from "@/lib/base/clock";
import type { SqlRunner } from "@/lib/base/db/sql";
import type { Vault } from "@/lib/base/vault";
import { isId } from "@/lib/inbox/claims";
import { countMessages, type Counted } from "@/lib/inbox/usage/count-messages";
import { outcomeOf } from "@/lib/inbox/usage/outcome";
import { messageRowIds } from "@/lib/log/messages/message-id";
import { isPlaceholder } from "@/lib/log/messages/parts";
import { otherSpellingsOf } from "@/lib/whatsapp/wamid";
import type { Draft, OutboundNote, UsageCounter } from "./draft";
import type { Known } from "./known";
import type { Sighting } from "./sightings";

type Arrival = Pick<OutboundNote, "storedAt" | "phoneNumberId" | "wabaId">;

export function addToDay(
  draft: Draft,
  { storedAt, phoneNumberId, wabaId }: Arrival,
  counter: UsageCounter,
): void {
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

/** Undefined unless the sighting tells of an outbound message. */
export function outboundNoteOf({ part, claims }: Sighting, wabaId: string | null): OutboundNote | undefined {
  const outcome = part && outcomeOf(part);
  if (!outcome) return undefined;
  const { key, seq, storedAt, phoneNumberId } = part;
  return { wamid: key, outcome, claims, seq, storedAt, phoneNumberId, wabaId };
}

/** Counts a message that was received or echoed. What a part says of an outbound one waits for `countOutbound`. */
export function noteUsage(draft: Draft, sighting: Sighting, wabaId: string | null): void {
  const note = outboundNoteOf(sighting, wabaId);
  if (note) draft.outbound.push(note);
  const { part } = sighting;
  if (part?.kind !== "content" || part.isHistory || part.origin === "api" || isPlaceholder(part)) return;
  const { storedAt, phoneNumberId } = part;
  addToDay(draft, { storedAt, phoneNumberId, wabaId }, part.origin === "contact" ? "received" : "echoed");
}

/** Meta may have spelled the message's wamid on any id of its recipient, whom `known` must have loaded. */
export function countOutbound(
  vault: Vault,
  db: SqlRunner,
  known: Known,
  notes: OutboundNote[],
): Promise<Counted> {
  const rowIdOf = messageRowIds(vault, known.workspaceId);
  const news = notes.map(({ wamid, outcome, claims, seq }) => {
    const personIds: string[] = [];
    for (const said of [{ claims }, ...known.holdersOf(claims)])
      for (const claim of said.claims) if (isId(claim) && claim.value) personIds.push(claim.value);
    return {
      messageId: rowIdOf(wamid),
      twinIds: otherSpellingsOf(wamid, personIds).map(rowIdOf),
      outcome,
      seq,
    };
  });
  return countMessages(db, known.workspaceId, news);
}

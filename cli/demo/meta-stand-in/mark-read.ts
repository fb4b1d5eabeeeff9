import { z } from "zod";
import { DAY, SECOND } from "@/lib/base/clock";
import { objectsAt, type Loose } from "@/lib/log/messages/loose";
import { parse } from "./message-body";
import { GraphRefusal, type CallBody, type StandInNumber } from "./state";

const receiptSchema = z.strictObject({
  messaging_product: z.literal("whatsapp"),
  status: z.literal("read"),
  message_id: z.string().min(1),
  typing_indicator: z.strictObject({ type: z.literal("text") }).optional(),
});

export function noteReceived({ received }: StandInNumber, value: Loose): void {
  for (const { id, timestamp } of objectsAt(value, "messages"))
    if (!received.has(String(id)))
      received.set(String(id), { at: Number(timestamp) * SECOND, isRead: false });
}

/** Meta takes only the id of a message that this very number has received, and says to do so within 30 days. */
export function markRead({ received }: StandInNumber, body: CallBody): object {
  const message = received.get(parse(receiptSchema, body).message_id);
  if (!message || Date.now() > message.at + 30 * DAY)
    throw GraphRefusal.of(131009, "message_id is not that of a message which this number has received");
  message.isRead = true;
  return { success: true };
}

import { z } from "zod";
import { timestamp } from "@/lib/base/output";

/** Lowest first. A message that failed on one device and reached another counts as delivered. */
export const MESSAGE_STATUSES = [
  "received",
  "accepted",
  "sent",
  "failed",
  "delivered",
  "read",
  "played",
] as const;

const nullableText = z.string().nullable();
const direction = z.enum(["inbound", "outbound"]);

const errorSchema = z.object({
  code: z.number().nullable(),
  title: nullableText,
  details: nullableText,
  explanation: nullableText.describe("What the code means, in plain words."),
  fix: nullableText,
});

const versionShape = {
  type: nullableText.describe("Meta's type. Null when only statuses of the message are known."),
  text: nullableText.describe("The body, caption or title."),
  content: z.unknown().describe("Meta's object under the key that type names."),
};

export const messageSchema = z
  .object({
    id: z.string(),
    wamid: nullableText,
    conversation_id: nullableText,
    contact_id: nullableText.describe("Null in a group."),
    phone_number_id: nullableText,
    group_id: nullableText,
    direction: direction.nullable().describe("Null while only a reaction to the message is known."),
    origin: z
      .enum(["contact", "api", "business_app", "elsewhere"])
      .nullable()
      .describe("api: sent through Postern. elsewhere: sent by another program, and known by its statuses."),
    sender: z.object({ wa_id: nullableText, user_id: nullableText, name: nullableText }).nullable(),
    ...versionShape,
    reply_to_wamid: nullableText.describe("Spelt as that message's own wamid is, once the inbox has it."),
    referral: z.unknown().describe("The ad or post that led to the message."),
    is_placeholder: z.boolean().describe("Meta has announced the message, but not sent its content."),
    is_history: z.boolean(),
    status: z.enum(MESSAGE_STATUSES).nullable().describe("The furthest reached. It never moves backwards."),
    statuses: z
      .array(
        z.object({
          status: z.string(),
          timestamp,
          participant: nullableText.describe("The member, in a group."),
          errors: z.array(errorSchema),
          pricing: z.unknown(),
        }),
      )
      .describe("Every status, oldest first."),
    sent_at: timestamp.nullable(),
    delivered_at: timestamp.nullable(),
    read_at: timestamp.nullable(),
    played_at: timestamp.nullable(),
    failed_at: timestamp.nullable(),
    errors: z.array(errorSchema),
    edited_at: timestamp.nullable(),
    earlier_versions: z.array(z.object({ ...versionShape, timestamp })),
    revoked_at: timestamp.nullable().describe("When its sender deleted it. Its content is then null."),
    reactions: z.array(
      z.object({ emoji: z.string(), direction, wa_id: nullableText, user_id: nullableText, timestamp }),
    ),
    timestamp: timestamp.nullable().describe("When it was sent, by Meta's clock."),
    created_at: timestamp.describe("When Postern first heard of it."),
    event_ids: z.array(z.string()).describe("The events that it is derived from, oldest first."),
  })
  .meta({ id: "Message" });

export type Message = z.infer<typeof messageSchema>;
export type MessageError = z.infer<typeof errorSchema>;
export type MessageStatus = (typeof MESSAGE_STATUSES)[number];

import { z } from "zod";
import { listOf, oneOf, prefixedId, queryBoolean, text } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { idPageQuery, pageOf, pageQuery } from "@/lib/base/pages";
import { messageSchema } from "@/lib/log/messages/schemas";

export const CONVERSATION_STATUSES = ["open", "resolved"] as const;

const nullableText = z.string().nullable();
const search = text(200)
  .optional()
  .describe(
    "The start of any words of a name or a group's subject, a username or user id, or four or more digits of a phone number.",
  );

export const contactSchema = z
  .object({
    id: z.string(),
    wa_id: nullableText,
    user_id: nullableText,
    name: nullableText.describe("From the person's WhatsApp profile."),
    username: nullableText,
    address_book_name: nullableText.describe(
      "From the WhatsApp Business app's contacts. In a conversation or an event, only from that number's.",
    ),
    merged_ids: z
      .array(z.string())
      .describe("Contacts that proved to be this person. Their ids still find it."),
    created_at: timestamp,
  })
  .meta({ id: "Contact" });

export const conversationSchema = z
  .object({
    id: z.string(),
    status: z.enum(CONVERSATION_STATUSES),
    phone_number_id: nullableText,
    waba_id: nullableText,
    contact_id: nullableText.describe("Null for a group."),
    contact: contactSchema.nullable(),
    group_id: nullableText,
    group_subject: nullableText.describe(
      "Null until Meta has reported the group's creation or a new subject.",
    ),
    last_message_at: timestamp.nullable(),
    window_expires_at: timestamp
      .nullable()
      .describe(
        "24 hours after the contact last wrote or called. Past it, or while it is null, Meta delivers only templates.",
      ),
    merged_ids: z
      .array(z.string())
      .describe("Conversations that became part of this one when their contacts merged."),
    created_at: timestamp,
    last_message: messageSchema.nullable().optional().describe("Present with include_last_message."),
  })
  .meta({ id: "Conversation" });

export const listContactsSchema = z.strictObject({
  ...idPageQuery,
  q: search,
  has_conversation: queryBoolean.optional().describe("False for those who, say, only wrote in a group."),
});

export const listConversationsSchema = z.strictObject({
  ...pageQuery(/^\d{1,15}_cnv_[0-9A-Z]{26}$/),
  q: search,
  status: listOf(oneOf(CONVERSATION_STATUSES)).optional(),
  contact_id: listOf(prefixedId("con")).optional(),
  phone_number_id: listOf(text(512)).optional(),
  include_last_message: queryBoolean.default(false),
});

export const updateConversationSchema = z.strictObject({
  status: oneOf(CONVERSATION_STATUSES),
  seen_seq: z
    .int()
    .min(0)
    .optional()
    .describe(
      "The applied_seq of the list of messages that you read. Resolving answers 409 if a message has come in since.",
    ),
});

export const listMessagesSchema = z.strictObject({
  ...pageQuery(/^\d{1,15}_\d{1,15}_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/),
  conversation_id: listOf(prefixedId("cnv")).optional(),
  contact_id: listOf(prefixedId("con")).optional(),
  wamid: listOf(text(512)).optional(),
  failed: queryBoolean.optional().describe("Whether Meta has reported a failure of the message."),
});

export const messagePageSchema = pageOf(messageSchema).extend({
  applied_seq: z.int().describe("The list is up to date as far as this event."),
});

export const inboxStatusSchema = z
  .object({
    applied_seq: z.int().describe("The last event that the inbox has applied."),
    last_seq: z.int().describe("The last event in the log."),
    is_rebuilding: z.boolean(),
    left_out: z
      .int()
      .describe("Events that the inbox failed on and passed over. It is whole only if this is 0."),
  })
  .meta({ id: "InboxStatus" });

export const erasureSchema = z
  .object({
    id: z.string(),
    deleted: z.literal(true),
    events_erased: z.int().describe("Events of which only a stub is left."),
    events_redacted: z.int().describe("Events about several people, from which this one was cut."),
    deliveries_cancelled: z.int(),
    task_id: z.string().describe("The task that removes from storage what is no longer shown or sent."),
  })
  .meta({ id: "Erasure" });

export type Contact = z.infer<typeof contactSchema>;
export type Conversation = z.infer<typeof conversationSchema>;
export type UpdateConversationInput = z.infer<typeof updateConversationSchema>;
export type MessagePage = z.infer<typeof messagePageSchema>;
export type InboxStatus = z.infer<typeof inboxStatusSchema>;
export type Erasure = z.infer<typeof erasureSchema>;
export type ListContactsInput = z.infer<typeof listContactsSchema>;
export type ListConversationsInput = z.infer<typeof listConversationsSchema>;
export type ListMessagesInput = z.infer<typeof listMessagesSchema>;

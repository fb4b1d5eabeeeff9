import { z } from "zod";
import { text } from "@/lib/base/input";

const phoneNumberId = text(512).describe("The phone number id of one of your connections.");

export const sendMessageSchema = z
  .looseObject({
    from: phoneNumberId,
    to: text(512).optional().describe("A phone number, or a group's id with recipient_type group."),
    recipient: text(512).optional().describe("A business-scoped user id, for a person with no known number."),
    type: text(100)
      .optional()
      .describe("Meta's type, such as text or template. Its object goes under that key."),
  })
  .refine(({ to, recipient }) => to !== undefined || recipient !== undefined, {
    path: ["to"],
    message: "Give a phone number in to, or a user id in recipient.",
  })
  .describe("Meta's own message body, with from beside it.");

export const metaAnswerSchema = z.looseObject({
  contacts: z.array(z.record(z.string(), z.unknown())).optional().catch(undefined),
  messages: z.array(z.looseObject({ id: z.string() })).min(1),
});

export const sentMessageSchema = z
  .object({
    id: z.string().describe("The message's id in the inbox, where it appears within about a second."),
    wamid: z.string(),
    event_id: z
      .string()
      .nullable()
      .describe("Of message.outbound. Null if the number went direct meanwhile."),
    contacts: z.array(z.record(z.string(), z.unknown())).optional().describe("From Meta's answer."),
    messages: z.array(z.record(z.string(), z.unknown())).describe("From Meta's answer."),
  })
  .meta({ id: "SentMessage" });

export const markReadSchema = z.strictObject({
  typing_indicator: z
    .boolean("Use true or false.")
    .optional()
    .describe("Also shows the sender that you are typing, until you reply or for 25 seconds."),
});

export const markedReadSchema = z
  .object({ id: z.string(), read: z.literal(true) })
  .meta({ id: "MarkedRead" });

export const listTemplatesSchema = z.strictObject({ phone_number_id: phoneNumberId });

export const templateSchema = z
  .object({
    name: z.string(),
    language: z.string(),
    category: z.string().nullable(),
    components: z.array(z.record(z.string(), z.unknown())).describe("As Meta gives them."),
  })
  .meta({ id: "Template" });

export const getMediaSchema = z.strictObject({
  phone_number_id: phoneNumberId
    .optional()
    .describe("The number that received it. Without it, each source is asked."),
});

export type SendMessageInput = z.infer<typeof sendMessageSchema>;
export type MetaAnswer = z.infer<typeof metaAnswerSchema>;
export type SentMessage = z.infer<typeof sentMessageSchema>;
export type MarkReadInput = z.infer<typeof markReadSchema>;
export type MarkedRead = z.infer<typeof markedReadSchema>;
export type Template = z.infer<typeof templateSchema>;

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

const templateCardSchema = z.object({
  attachment: z
    .object({ type: z.string(), content: z.unknown() })
    .nullable()
    .describe("A header's image, video, document or location."),
  header: nullableText,
  body: nullableText,
  footer: nullableText,
  buttons: z.array(z.object({ text: z.string(), target: nullableText.describe("Its URL, number or code.") })),
});

const templateWordsSchema = templateCardSchema.extend({
  offer: z.object({ text: nullableText, expires_at: timestamp.nullable() }).nullable(),
  cards: z.array(templateCardSchema).describe("Those of a carousel."),
});

/** In the `data` of an event that an automation caused, as `automation`. */
export const automationMarkSchema = z.object({ id: z.string(), name: z.string(), run_id: z.string() });

const archivedFileSchema = z
  .object({
    id: z.string().describe("Meta's id, for GET /v1/media/{id}."),
    state: z.enum(["waiting", "kept", "lost"]),
    size: z.int().nullable().describe("In bytes, once it is kept."),
    mime_type: nullableText,
    sha256: nullableText.describe("In hex."),
    problem: nullableText.describe("Why the last try to fetch it failed."),
  })
  .meta({ id: "ArchivedFile" });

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
    automation: automationMarkSchema
      .nullable()
      .describe("The automation that sent it, with its name at that time."),
    sender: z.object({ wa_id: nullableText, user_id: nullableText, name: nullableText }).nullable(),
    ...versionShape,
    template: templateWordsSchema
      .nullable()
      .describe(
        "A sent template's words at that time, with its values filled in. Null if they were not recorded.",
      ),
    archived_files: z
      .array(archivedFileSchema)
      .optional()
      .describe("Present if the media archive has, or has tried to fetch, a file that the content names."),
    forwarded: z.enum(["yes", "many_times"]).nullable(),
    referred_product: z.unknown().describe("The catalogue's product that the message asks about."),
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
export type AutomationMark = z.infer<typeof automationMarkSchema>;
export type ArchivedFile = z.infer<typeof archivedFileSchema>;
export type TemplateCard = z.infer<typeof templateCardSchema>;
export type TemplateWords = z.infer<typeof templateWordsSchema>;
export type MessageError = z.infer<typeof errorSchema>;
export type MessageStatus = (typeof MESSAGE_STATUSES)[number];

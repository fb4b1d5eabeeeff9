import { z } from "zod";
import { listOf, oneOf, queryBoolean, queryNumber, text, time } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";

export const GROUPINGS = [
  "day",
  "phone_number_id",
  "template",
  "category",
  "country",
  "error_code",
  "campaign",
  "workspace",
] as const;

export const FIGURES = ["sent", "delivered", "read", "failed", "billable"] as const;

/** The key of messages for which Postern was not told. */
export const UNKNOWN = "unknown";

const MAX_NAME_LENGTH = 512;
const MAX_CAMPAIGNS = 100;

const lowerCaseNames = listOf(text(MAX_NAME_LENGTH).toLowerCase());

export const messageReportQuerySchema = z.strictObject({
  from: time.optional().describe("Inclusive, and rounded down to a UTC day. By default, the beginning."),
  to: time.optional().describe("Exclusive, and rounded up to a UTC day. By default, no end."),
  group_by: oneOf(GROUPINGS).default("day").describe("What each row is for."),
  phone_number_id: listOf(text(MAX_NAME_LENGTH)).optional(),
  template: lowerCaseNames.optional().describe("Names of templates, or unknown."),
  category: lowerCaseNames.optional().describe("Meta's pricing categories, such as marketing, or unknown."),
  country: lowerCaseNames.optional().describe("Two-letter codes, or unknown."),
  campaign: z
    .preprocess(
      (value) => [value].flat(),
      z.array(text(MAX_NAME_LENGTH)).max(MAX_CAMPAIGNS, `Give at most ${MAX_CAMPAIGNS} values.`),
    )
    .optional()
    .describe(
      "Values of biz_opaque_callback_data. One with commas is a list, unless a campaign has that very name.",
    ),
  include_clients: queryBoolean
    .optional()
    .describe("Adds the messages of all this workspace's clients. By default, only with group_by=workspace."),
  limit: queryNumber(1, 100_000).optional().describe("Gives only the first rows. By default, all."),
  format: oneOf(["json", "csv"]).default("json"),
});

const figures = {
  sent: z.int().describe("Meta reported them sent, delivered or read."),
  delivered: z.int().describe("Meta reported them delivered or read."),
  read: z.int().describe("Meta reported them read or played."),
  failed: z.int().describe("Meta reported them failed, whatever else it reported."),
  billable: z.int().describe("Of the delivered, those that Meta marks as billable."),
};

export const messageReportSchema = z
  .object({
    data: z
      .array(
        z.object({
          key: z
            .string()
            .nullable()
            .describe(
              "Null for messages with no template, no campaign or no failure. unknown where Postern was not told.",
            ),
          name: z.string().optional().describe("With group_by=workspace, the workspace's name."),
          ...figures,
        }),
      )
      .describe(
        "Days oldest first, error codes by failures, and others by messages. A key with no messages has no row.",
      ),
    total: z.object(figures).describe("Of all rows, those past the limit too."),
    has_more: z.boolean().describe("Whether the limit left rows out."),
    from: timestamp.nullable().describe("As it was rounded."),
    to: timestamp.nullable().describe("As it was rounded."),
    is_counting_history: z
      .boolean()
      .describe("True after an upgrade, until the events stored before it are counted."),
    client_count: z.int().describe("How many clients the workspace has, whether or not they are included."),
  })
  .meta({ id: "MessageReport" });

export type Grouping = (typeof GROUPINGS)[number];
export type MessageReportQuery = z.infer<typeof messageReportQuerySchema>;
export type MessageReport = z.infer<typeof messageReportSchema>;
export type ReportRow = MessageReport["data"][number];
export type Figures = MessageReport["total"];

import { z } from "zod";
import { ALERT_KINDS, onlyReports, type AlertKind } from "@/lib/base/alerting/schemas";
import { answerShape } from "@/lib/base/http/answer";
import { expectedValues, listOf, oneOf, text } from "@/lib/base/input";
import { labelFields, labelFilter, labelsShape } from "@/lib/base/labels";
import { timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";

export const CHANNEL_TYPES = ["slack", "pagerduty", "webhook"] as const;
export const TYPE_NAMES = { slack: "Slack", pagerduty: "PagerDuty", webhook: "Webhook" };
export const PAGERDUTY_URL = "https://events.pagerduty.com/v2/enqueue";
export const MAX_CHANNELS = 20;
/** In a row. With waits of 1 and 2 seconds between them, a blip is not reported. */
export const FAILURES_TO_ALERT = 3;

/** The kinds that open and resolve. */
export const CHANNEL_KINDS: AlertKind[] = ALERT_KINDS.filter((kind) => !onlyReports(kind));

export const createChannelSchema = z.strictObject({
  type: oneOf(CHANNEL_TYPES),
  name: text(100, 0).nullish(),
  url: text(2048).optional().describe(`A secret. For pagerduty it is ${PAGERDUTY_URL} by default.`),
  routing_key: text(200).optional().describe("For pagerduty: the key of an Events API v2 integration."),
  secret: text(500, 8).optional().describe("For webhook: your own signing secret. One is made if left out."),
  kinds: z
    .array(oneOf(ALERT_KINDS), "Use a list of kinds of alert.")
    .max(100, "Give at most 100.")
    .nullish()
    .describe("Only alerts of these kinds. Empty or null means every kind, future ones too."),
  ...labelFields,
});

export const updateChannelSchema = createChannelSchema.partial().extend({ expected: expectedValues });

export const listChannelsSchema = z.strictObject({
  ...idPageQuery,
  ...labelFilter,
  type: listOf(oneOf(CHANNEL_TYPES)).optional(),
});

export const channelSchema = z
  .object({
    id: z.string(),
    type: z.enum(CHANNEL_TYPES),
    name: z.string().nullable(),
    host: z.string().describe("Of its URL. The rest is never read back."),
    fingerprints: z
      .object({ url: z.string(), routing_key: z.string().nullable(), secret: z.string().nullable() })
      .describe(
        'To tell whether a secret is one that you hold: the first 12 hex digits of sha256(id + ":" + value).',
      ),
    kinds: z.array(z.enum(ALERT_KINDS)).nullable().describe("Null means every kind."),
    ...labelsShape,
    status: z.enum(["ok", "failing"]).describe("failing from a try that fails until one succeeds."),
    last_error: z.string().nullable(),
    last_sent_at: timestamp.nullable(),
    waiting: z.int().describe("Messages that it has yet to take."),
    created_at: timestamp,
    updated_at: timestamp,
  })
  .meta({ id: "AlertChannel" });

export const createdChannelSchema = channelSchema
  .extend({ secret: z.string().optional().describe("A webhook's signing secret. Shown this once.") })
  .meta({ id: "CreatedAlertChannel" });

export const channelTestSchema = z
  .object(answerShape)
  .omit({ response_headers: true, body_excerpt: true })
  .meta({ id: "AlertChannelTest" });

export type Channel = z.infer<typeof channelSchema>;
export type ChannelType = Channel["type"];
export type CreatedChannel = z.infer<typeof createdChannelSchema>;
export type ChannelTest = z.infer<typeof channelTestSchema>;
export type CreateChannelInput = z.infer<typeof createChannelSchema>;
export type UpdateChannelInput = z.infer<typeof updateChannelSchema>;
export type ListChannelsInput = z.infer<typeof listChannelsSchema>;

export function channelName({ name, type, host }: Pick<Channel, "name" | "type" | "host">): string {
  return name ?? `${TYPE_NAMES[type]} at ${host}`;
}

import { z } from "zod";
import { expectedValues, text, uuid, wholeNumber } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";
import { ownTypeName } from "@/lib/whatsapp/subscriptions";

const MINUTES_IN_30_DAYS = 30 * 24 * 60;

export const createSourceSchema = z.strictObject({
  name: text(100),
  app_secret: text(500).describe("The Meta app's secret, which signs its POSTs."),
  app_id: text(100).nullish(),
  access_token: text(4000).nullish(),
  verify_token: text(500).optional().describe("For Meta's handshake. One is made if left out."),
  silence_alert_minutes: wholeNumber(1, MINUTES_IN_30_DAYS)
    .nullish()
    .describe("Send an alert when the source has been silent for this long."),
});

export const updateSourceSchema = createSourceSchema.partial().extend({
  revoke_previous_app_secrets: z
    .boolean("Use true or false.")
    .optional()
    .describe(
      "Stops accepting replaced app secrets now, rather than after 24 hours. For one that has leaked.",
    ),
  expected: expectedValues,
});

export const listSourcesSchema = z.strictObject(idPageQuery);

export const sourceSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    app_id: z.string().nullable(),
    ingest_url: z.string(),
    verify_token: z.string(),
    has_access_token: z.boolean(),
    previous_app_secret_expires_at: timestamp
      .nullable()
      .describe("Until when a replaced app secret is still accepted."),
    silence_alert_minutes: z.int().nullable(),
    last_handshake_at: timestamp.nullable().describe("The last that passed with the present verify token."),
    last_event_at: timestamp.nullable().describe("The last signed POST. Samples do not count."),
    signature_failures: z.int(),
    signature_failures_in_a_row: z
      .int()
      .describe("Failures since the last good signature or change of the app secret."),
    last_signature_failure_at: timestamp.nullable(),
    created_at: timestamp,
  })
  .meta({ id: "Source" });

export const sendSampleSchema = z.strictObject({
  event_type: text(200).toLowerCase().overwrite(ownTypeName),
  endpoint_id: uuid.nullish().describe("Send it to this endpoint alone, whatever that subscribes to."),
});

export const sampleSchema = z
  .object({
    event_id: z.string(),
    event_type: z.string(),
    seq: z.int(),
    test: z.literal(true),
    delivery_ids: z.array(z.string()).describe("Empty when no endpoint takes this event."),
  })
  .meta({ id: "Sample" });

export type Source = z.infer<typeof sourceSchema>;
export type CreateSourceInput = z.infer<typeof createSourceSchema>;
export type UpdateSourceInput = z.infer<typeof updateSourceSchema>;
export type SendSampleInput = z.infer<typeof sendSampleSchema>;
export type Sample = z.infer<typeof sampleSchema>;

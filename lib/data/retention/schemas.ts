import { z } from "zod";
import { emailAddress, expectedValues } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { mediaStorageSchema } from "@/lib/inbox/media/schemas";

export const RETENTION_CHOICES = [7, 30, 90, 180, 365] as const;
/** How long a stub outlives its event's content. It has the dedupe key's hash, so this must cover Meta's 7 days of retries. */
export const STUB_DAYS = 30;

const MAX_ALERT_EMAILS = 20;

const retentionDays = z.literal(RETENTION_CHOICES, "Use 7, 30, 90, 180 or 365.");

export const updateSettingsSchema = z.strictObject({
  retention_days: retentionDays
    .optional()
    .describe("A shorter window erases what falls outside it, for good."),
  alert_emails: z
    .array(emailAddress, "Use a list of email addresses.")
    .max(MAX_ALERT_EMAILS, `Give at most ${MAX_ALERT_EMAILS} addresses.`)
    .optional()
    .describe("An empty list sends alerts to the workspace's owners."),
  archive_media: z
    .boolean("Use true or false.")
    .optional()
    .describe(
      "Turning it on also fetches the files of the last 7 days. Turning it off leaves those that are kept.",
    ),
  expected: expectedValues,
});

export const settingsSchema = z
  .object({
    retention_days: retentionDays,
    alert_emails: z.array(z.string()).describe("Empty means the workspace's owners."),
    archive_media: z.boolean().describe("Whether inbound files are fetched, and kept for the window."),
    mail_configured: z.boolean().describe("False without SMTP_URL: mail is then saved as files, not sent."),
    max_endpoints: z.int().describe("How many endpoints it may have: POSTERN_MAX_ENDPOINTS."),
    window_starts_at: timestamp.describe("Events made before this have expired."),
    storage: z.object({
      events: z.int().describe("Inside the window."),
      stubs: z
        .int()
        .describe(`Expired events, whose id, seq, type and time stay for ${STUB_DAYS} days more.`),
      oldest_event_at: timestamp.nullable(),
      estimated_bytes: z
        .int()
        .describe("The workspace's share of the log's tables and indexes, by number of events."),
      media: mediaStorageSchema,
    }),
  })
  .meta({ id: "Settings" });

export const previewRetentionSchema = z.strictObject({
  retention_days: z.preprocess(Number, retentionDays),
});

export const retentionPreviewSchema = z
  .object({
    retention_days: retentionDays,
    days_in_force: retentionDays.describe(
      "The window that it is compared with. Send it as expected.retention_days.",
    ),
    window_starts_at: timestamp,
    events_erased: z.int().describe("Events that are kept now and would expire at once."),
    deliveries_cancelled: z.int().describe("Unfinished deliveries of those events."),
    dead_deliveries_lost: z
      .int()
      .describe("Dead deliveries of those events that were neither replayed nor dismissed."),
    conversations_erased: z.int().describe("Conversations whose last message is among those events."),
    contacts_erased: z.int().describe("Contacts that no later event names."),
    files_erased: z.int().describe("Archived files of those events."),
  })
  .meta({ id: "RetentionPreview" });

export type RetentionDays = (typeof RETENTION_CHOICES)[number];
export type Settings = z.infer<typeof settingsSchema>;
export type UpdateSettingsInput = z.infer<typeof updateSettingsSchema>;
export type RetentionPreview = z.infer<typeof retentionPreviewSchema>;

import { z } from "zod";
import { ALERT_KINDS, ALERT_STATUSES } from "@/lib/base/alerting/schemas";
import { ATTEMPT_ERROR_NAMES } from "@/lib/base/http/attempt-errors";
import { listOf, oneOf } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";
import { clockStatusSchema } from "@/lib/monitoring/clock/schemas";

/** One stray request to an ingest URL is no cause for alarm. Meta retries, so a wrong secret soon gets here. */
export const SIGNATURE_FAILURES_TO_ALERT = 3;

export const listAlertsSchema = z.strictObject({
  ...idPageQuery,
  kind: listOf(oneOf(ALERT_KINDS)).optional(),
  status: listOf(oneOf(ALERT_STATUSES)).optional(),
});

const endpointHealthSchema = z.object({
  endpoint_id: z.uuid(),
  is_collecting: z
    .boolean()
    .describe("Whether events are queued for it, as they are from its first passed ping on."),
  dead: z.int().describe("Events whose delivery died, and was neither made good by a replay nor dismissed."),
  replays_waiting: z.int(),
  last_failure: z
    .object({
      at: timestamp,
      http_status: z.int().nullable(),
      error: z.enum(ATTEMPT_ERROR_NAMES).nullable(),
      explanation: z.string(),
      fix: z.string().nullable(),
    })
    .nullable(),
});

export const statusSchema = z
  .object({
    workers: z.object({ alive: z.int(), last_seen_at: timestamp.nullable() }),
    mail: z.object({
      transport: z.enum(["smtp", "files"]).describe("files means that SMTP_URL is not set."),
      from: z.string(),
      recipients: z.array(z.string()).describe("The alert addresses, or else the owners."),
      to_parent: z.boolean().describe("Whether this is a client with neither, whose parent gets its mail."),
      window_seconds: z.number(),
      waiting: z.int().describe("This workspace's alerts that are still in the outbox."),
      error: z.string().nullable().describe("Why the latest alert that was tried reached nobody."),
      refused: z
        .array(z.object({ address: z.string(), reason: z.string() }))
        .describe("The recipients for whom the mail server refused that alert."),
    }),
    public_url: z.object({
      url: z.string(),
      reachable_by_meta: z.boolean().describe("Whether it is HTTPS at a public name. It is not requested."),
    }),
    clock: clockStatusSchema,
    events_stored: z.int().describe("Over all time, samples and purged ones included."),
    first_run: z.object({
      source_added: z.boolean(),
      handshake_seen: z.boolean(),
      event_received: z.boolean().describe("A signed POST. Samples do not count."),
      endpoint_verified: z.boolean(),
      delivery_succeeded: z.boolean(),
    }),
    endpoints: z.array(endpointHealthSchema),
  })
  .meta({ id: "Status" });

export type ListAlertsInput = z.infer<typeof listAlertsSchema>;
export type Status = z.infer<typeof statusSchema>;
export type EndpointHealth = z.infer<typeof endpointHealthSchema>;

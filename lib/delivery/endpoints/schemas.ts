import { z } from "zod";
import { answerShape } from "@/lib/base/http/answer";
import { expectedValues, listOf, oneOf, text, wholeNumber } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { pageQuery } from "@/lib/base/pages";
import { FORMATS } from "@/lib/delivery/formats/schemas";
import { customHeadersSchema } from "@/lib/delivery/requests/custom-headers";
import { verificationSchema } from "@/lib/delivery/requests/schemas";
import { eventTypePattern } from "@/lib/log/events/schemas";
import { ownTypeName } from "@/lib/whatsapp/subscriptions";

export const ENDPOINT_STATUSES = ["pending_verification", "active", "disabled"] as const;
export const DEFAULT_MAX_CONCURRENCY = 32;

export const createEndpointSchema = z.strictObject({
  url: text(2048).describe("A public https URL with a host name."),
  event_types: z
    .array(eventTypePattern, "Use a list of event types.")
    .min(1, 'Give at least one event type, or "*" for all.')
    .max(200, "Give at most 200 event types.")
    .optional()
    .describe('Exact types, families such as "template.*", or "*", the default.'),
  description: text(1000, 0).nullish(),
  format: oneOf(FORMATS).optional().describe("The body, signature and verification; whabuzz by default."),
  verify_token: text(500)
    .optional()
    .describe("For the meta format: what the receiver expects in the handshake. One is made if left out."),
  phone_number_ids: z
    .array(text(100), "Use a list of phone number ids, each a string.")
    .max(1000, "Give at most 1000 numbers.")
    .nullish()
    .describe("Only events of these numbers. Empty or null means all events."),
  include_raw: z
    .boolean("Use true or false.")
    .nullish()
    .describe("By default true, but false with phone_number_ids, since raw can show other numbers."),
  headers: customHeadersSchema.nullish(),
  max_concurrency: wholeNumber(1, 500)
    .nullish()
    .describe(`Requests in flight at once; ${DEFAULT_MAX_CONCURRENCY} by default.`),
  rate_limit_per_second: wholeNumber(1, 100_000).nullish(),
  secret: text(500, 8).optional().describe("Your own signing secret. One is made if left out."),
});

const overlapHours = z
  .number("Use a number from 0 to 168.")
  .min(0, "Use a number from 0 to 168.")
  .max(168, "Use a number from 0 to 168.");

export const updateEndpointSchema = createEndpointSchema
  .omit({ secret: true })
  .partial()
  .extend({
    status: oneOf(["active", "disabled"])
      .optional()
      .describe(
        "Pauses or resumes. An unverified URL is pinged first, and stays pending_verification if that fails.",
      ),
    overlap_hours: overlapHours
      .optional()
      .describe(
        "With a change of format between whabuzz and standard: for this long, requests carry the old signature too.",
      ),
    expected: expectedValues,
  });

export const listEndpointsSchema = z.strictObject({
  ...pageQuery(/^\d{1,14}\.[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/),
  status: listOf(oneOf(ENDPOINT_STATUSES)).optional(),
});

export const rotateSecretSchema = z.strictObject({
  overlap_hours: overlapHours
    .default(24)
    .describe("For this long, requests are signed with the old secret too."),
  secret: createEndpointSchema.shape.secret,
});

export const testSendSchema = z.strictObject({
  event_type: text(200).toLowerCase().overwrite(ownTypeName).default("message.inbound"),
});

export const endpointSchema = z
  .object({
    id: z.uuid(),
    url: z.string(),
    description: z.string().nullable(),
    status: z.enum(ENDPOINT_STATUSES),
    format: z.enum(FORMATS),
    verify_token: z.string().nullable().describe("Only in the meta format."),
    connection_id: z.string().nullable().describe("The connection that forwards through this endpoint."),
    event_types: z.array(z.string()),
    phone_number_ids: z.array(z.string()),
    include_raw: z.boolean(),
    headers: z.record(z.string(), z.string()).describe("The values are masked."),
    max_concurrency: z.int(),
    rate_limit_per_second: z.int().nullable(),
    circuit: z.enum(["closed", "open"]),
    circuit_opened_at: timestamp.nullable(),
    next_probe_at: timestamp.nullable(),
    consecutive_failures: z.int(),
    backlog: z.object({
      size: z.int().describe("Deliveries that are pending, or failed with attempts to come."),
      oldest_at: timestamp.nullable(),
      age_seconds: z.int().nullable(),
    }),
    verified_at: timestamp.nullable(),
    last_verification: verificationSchema.nullable(),
    previous_secret_expires_at: timestamp
      .nullable()
      .describe("The end of a rotation's overlap, while there is one."),
    created_at: timestamp,
    updated_at: timestamp,
  })
  .meta({ id: "Endpoint" });

export const endpointWithSecretSchema = endpointSchema
  .extend({ secret: z.string().describe("Shown this once.") })
  .meta({ id: "EndpointWithSecret" });

export const updatedEndpointSchema = endpointSchema
  .extend({
    secret: z
      .string()
      .optional()
      .describe("Made when the new format cannot use the old one. Shown this once."),
  })
  .meta({ id: "UpdatedEndpoint" });

export const testResultSchema = z
  .object({ event_id: z.string(), event_type: z.string(), ...answerShape })
  .meta({ id: "TestResult" });

export type Endpoint = z.infer<typeof endpointSchema>;
export type UpdatedEndpoint = z.infer<typeof updatedEndpointSchema>;
export type EndpointStatus = Endpoint["status"];
export type EndpointWithSecret = z.infer<typeof endpointWithSecretSchema>;
export type TestResult = z.infer<typeof testResultSchema>;
export type CreateEndpointInput = z.infer<typeof createEndpointSchema>;
export type UpdateEndpointInput = z.infer<typeof updateEndpointSchema>;
export type ListEndpointsInput = z.infer<typeof listEndpointsSchema>;
export type RotateSecretInput = z.infer<typeof rotateSecretSchema>;

import { z } from "zod";
import { answerShape, LONGEST_TIMEOUT_MS } from "@/lib/base/http/answer";
import { expectedValues, listOf, oneOf, prefixedId, text, wholeNumber } from "@/lib/base/input";
import { labelFields, labelFilter, labelsShape } from "@/lib/base/labels";
import { timestamp } from "@/lib/base/output";
import { datedPageQuery } from "@/lib/base/pages";
import { customHeadersSchema } from "@/lib/delivery/formats/custom-headers";
import { FORMATS } from "@/lib/delivery/formats/schemas";
import { verificationSchema } from "@/lib/delivery/requests/schemas";
import { MAX_TRANSFORM_BYTES } from "@/lib/delivery/transforms/schemas";
import { eventTypePattern } from "@/lib/log/events/schemas";
import { ownTypeName } from "@/lib/whatsapp/subscriptions";

export const ENDPOINT_STATUSES = ["pending_verification", "active", "disabled"] as const;
export const DEFAULT_MAX_CONCURRENCY = 32;

/** The column has the same default. */
export const DEFAULT_BACKLOG_ALERT_MINUTES = 60;
export const ORDERINGS = ["none", "conversation"] as const;
export const VERIFICATIONS = ["any_2xx", "none"] as const;

const filter = z
  .record(z.string(), z.unknown(), 'Use an object, such as {"data.message.type": "text"}.')
  .nullish()
  .describe(
    "In MongoDB's query language, over the envelope without raw. Only events that match get a delivery.",
  );

const transform = z
  .string("Use JavaScript, as a string.")
  .refine((code) => new TextEncoder().encode(code).length <= MAX_TRANSFORM_BYTES, "Use at most 32 KiB.")
  .refine(
    (code) => !code.includes("\0") && code.isWellFormed(),
    "Write NUL and half a surrogate pair as escapes.",
  )
  .transform((code) => (code.trim() === "" ? null : code))
  .nullish()
  .describe(
    "A JavaScript module, whose default export takes what the format would send and returns {body, headers}.",
  );

const noRetryStatus = wholeNumber(400, 499).refine(
  (status) => status !== 408 && status !== 429,
  "408 and 429 ask for a retry. Leave them out.",
);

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
    .describe(
      "By default true, but false with phone_number_ids or a filter, since raw can show other events.",
    ),
  headers: customHeadersSchema.nullish(),
  max_concurrency: wholeNumber(1, 500)
    .nullish()
    .describe(`Requests in flight at once; ${DEFAULT_MAX_CONCURRENCY} by default.`),
  rate_limit_per_second: wholeNumber(1, 100_000).nullish(),
  filter,
  transform,
  ordering: oneOf(ORDERINGS)
    .nullish()
    .describe("With conversation, each conversation's deliveries go one at a time, in order of seq."),
  timeout_ms: wholeNumber(1000, LONGEST_TIMEOUT_MS)
    .nullish()
    .describe("For every attempt. By default the first has 3 seconds, and later ones 10."),
  no_retry_statuses: z
    .array(noRetryStatus, "Use a list of HTTP statuses.")
    .max(100, "Give at most 100.")
    .nullish()
    .describe("4xx answers that make a delivery dead at once, and do not count towards the circuit."),
  verification: oneOf(VERIFICATIONS)
    .nullish()
    .describe("Null is the format's own. any_2xx takes any 2xx to the ping, and none sends no ping."),
  backlog_alert_minutes: wholeNumber(1, 43_200)
    .nullish()
    .describe(
      "An alert opens when a delivery has been sendable for this long. 60 by default, and null for never.",
    ),
  for_clients: z
    .boolean("Use true or false.")
    .nullish()
    .describe("Also gets every client's events, with a backlog and a circuit for each client."),
  ...labelFields,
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
  ...datedPageQuery,
  ...labelFilter,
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
    for_clients: z.boolean(),
    parent_endpoint_id: z
      .uuid()
      .nullable()
      .describe(
        "Set on the copy that a client has of its parent's for_clients endpoint. Only the parent sees it.",
      ),
    ...labelsShape,
    event_types: z.array(z.string()),
    phone_number_ids: z.array(z.string()),
    include_raw: z.boolean(),
    headers: z.record(z.string(), z.string()).describe("The values are masked."),
    max_concurrency: z.int(),
    rate_limit_per_second: z.int().nullable(),
    filter: z.record(z.string(), z.unknown()).nullable(),
    transform: z.string().nullable(),
    ordering: z.enum(ORDERINGS),
    timeout_ms: z.int().nullable(),
    no_retry_statuses: z.array(z.int()),
    verification: z.enum(VERIFICATIONS).nullable().describe("Null is the format's own."),
    backlog_alert_minutes: z.int().nullable(),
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

export const previewSchema = z.strictObject({
  event_id: prefixedId("evt"),
  filter: filter.describe("In place of the endpoint's own. Null for none."),
  transform: transform.describe("In place of the endpoint's own. Null for none."),
});

export const previewResultSchema = z
  .object({
    event_id: z.string(),
    matches: z
      .boolean()
      .describe("Whether the endpoint would take the event, by its filter, types, numbers and format."),
    why_not: z.string().nullable(),
    body: z
      .string()
      .nullable()
      .describe("As text, whether or not the event matches. Null if none can be made."),
    headers: z
      .record(z.string(), z.string())
      .describe("Without the signature, and with custom values masked."),
    logs: z.array(z.string()).describe("What the transform wrote to the console."),
    error: z.string().nullable().describe("Why the transform failed."),
  })
  .meta({ id: "Preview" });

export const tryFilterSchema = z.strictObject({ filter: previewSchema.shape.filter });

export const filterTrialSchema = z
  .object({
    events: z
      .array(
        z.object({
          id: z.string(),
          seq: z.int(),
          type: z.string(),
          created_at: timestamp,
          matches: z.boolean(),
        }),
      )
      .describe("Those of the last 200 events that the endpoint takes before its filter, newest first."),
  })
  .meta({ id: "FilterTrial" });

export type PreviewInput = z.infer<typeof previewSchema>;
export type Preview = z.infer<typeof previewResultSchema>;
export type FilterTrial = z.infer<typeof filterTrialSchema>;
export type Endpoint = z.infer<typeof endpointSchema>;
export type UpdatedEndpoint = z.infer<typeof updatedEndpointSchema>;
export type EndpointStatus = Endpoint["status"];
export type EndpointWithSecret = z.infer<typeof endpointWithSecretSchema>;
export type TestResult = z.infer<typeof testResultSchema>;
export type CreateEndpointInput = z.infer<typeof createEndpointSchema>;
export type UpdateEndpointInput = z.infer<typeof updateEndpointSchema>;
export type ListEndpointsInput = z.infer<typeof listEndpointsSchema>;
export type RotateSecretInput = z.infer<typeof rotateSecretSchema>;

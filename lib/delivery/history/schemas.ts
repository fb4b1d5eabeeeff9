import { z } from "zod";
import { answerShape } from "@/lib/base/http/answer";
import { ATTEMPT_ERROR_NAMES } from "@/lib/base/http/attempt-errors";
import { listOf, oneOf, prefixedId, queryBoolean, queryNumber, time, uuid } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";
import { CANCEL_REASONS, DELIVERY_STATUSES } from "@/lib/delivery/backlog/schemas";
import { envelopeSchema, eventTypePattern } from "@/lib/log/events/schemas";

const RESOLUTIONS = ["open", "replayed", "dismissed", "unreplayable", "repeat"] as const;

export const deliveryFiltersSchema = z.strictObject({
  endpoint_id: listOf(uuid).optional(),
  event_id: listOf(prefixedId("evt")).optional(),
  replay_id: listOf(prefixedId("rpl")).optional(),
  status: listOf(oneOf(DELIVERY_STATUSES)).optional(),
  event_type: listOf(eventTypePattern).optional(),
  http_status: listOf(queryNumber(100, 999)).optional().describe("Of the latest attempt."),
  is_replay: queryBoolean.optional(),
  resolution: listOf(oneOf(RESOLUTIONS))
    .optional()
    .describe("Only dead deliveries have one. Those that are open need attention."),
  from: time
    .optional()
    .describe("Inclusive, on the delivery's created_at. An ISO 8601 time with any offset, or a date."),
  to: time.optional().describe("Exclusive."),
});

export const listDeliveriesSchema = deliveryFiltersSchema.extend(idPageQuery);

export const deliverySchema = z
  .object({
    id: z.string(),
    endpoint_id: z.uuid(),
    event_id: z.string(),
    event_seq: z.int(),
    event_type: z.string(),
    status: z.enum(DELIVERY_STATUSES),
    attempt_count: z.int(),
    http_status: z.int().nullable().describe("Of the latest attempt."),
    error: z.enum(ATTEMPT_ERROR_NAMES).nullable().describe("Of the latest attempt."),
    next_attempt_at: timestamp
      .nullable()
      .describe("Null when finished, behind another, or while the endpoint is not active."),
    dies_at: timestamp.nullable().describe("When it is given up unless an attempt succeeds first."),
    waiting_for: z
      .enum(["answer", "turn", "retry", "circuit", "resume", "verification", "line"])
      .nullable()
      .describe("What an unfinished delivery waits for."),
    blocked_by: z
      .string()
      .nullable()
      .describe("The delivery at the front of its line, while it waits behind that."),
    is_replay: z.boolean(),
    replay_id: z.string().nullable(),
    cancel_reason: z.enum(CANCEL_REASONS).nullable(),
    resolution: z
      .enum(RESOLUTIONS)
      .nullable()
      .describe(
        "Of a dead delivery: it is open until a replay succeeds, it is dismissed, or its event or endpoint is gone. A replay that died too is a repeat.",
      ),
    created_at: timestamp,
    finished_at: timestamp.nullable(),
  })
  .meta({ id: "Delivery" });

const attemptSchema = z
  .object({
    number: z.int(),
    started_at: timestamp,
    url: z.string(),
    request_headers: z.record(z.string(), z.string()).describe("As sent, with custom values masked."),
    is_transformed: z.boolean().describe("Whether a transform made its body, or failed to."),
    ...answerShape,
  })
  .meta({ id: "Attempt" });

export const deliveryWithAttemptsSchema = deliverySchema
  .extend({ attempts: z.array(attemptSchema).describe("Oldest first.") })
  .meta({ id: "DeliveryWithAttempts" });

export const deliveryBodyQuerySchema = z.strictObject({
  attempt: queryNumber(1, 1_000_000)
    .optional()
    .describe("The attempt's number. By default, what the next attempt would send."),
});

const skippedEndpointSchema = z
  .object({
    endpoint_id: z.uuid(),
    reason: z.enum([
      "created_later",
      "not_verified",
      "not_in_format",
      "sample_for_another",
      "type_not_subscribed",
      "number_not_subscribed",
      "filtered_out",
      "subscribed_later",
    ]),
    explanation: z.string(),
  })
  .meta({ id: "SkippedEndpoint" });

export const eventDetailSchema = envelopeSchema
  .extend({
    source_id: z.string().nullable(),
    received_at: timestamp,
    times_received: z.int(),
    deliveries: z.array(deliverySchema).describe("The newest 200."),
    skipped_endpoints: z
      .array(skippedEndpointSchema)
      .describe("The endpoints that got no delivery, and why."),
  })
  .meta({ id: "EventDetail" });

export type Delivery = z.infer<typeof deliverySchema>;
export type Attempt = z.infer<typeof attemptSchema>;
export type DeliveryWithAttempts = z.infer<typeof deliveryWithAttemptsSchema>;
export type DeliveryFilters = z.infer<typeof deliveryFiltersSchema>;
export type ListDeliveriesInput = z.infer<typeof listDeliveriesSchema>;
export type SkippedEndpoint = z.infer<typeof skippedEndpointSchema>;
export type EventDetail = z.infer<typeof eventDetailSchema>;

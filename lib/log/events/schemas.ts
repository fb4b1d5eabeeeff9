import { z } from "zod";
import { listOf, queryBoolean, queryNumber, text, time } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { pageQuery } from "@/lib/base/pages";
import { checkEventTypePattern, ownTypeName } from "@/lib/whatsapp/subscriptions";

export const API_VERSION = "2026-10-16";

export const eventTypePattern = text(200)
  .toLowerCase()
  .overwrite(ownTypeName)
  .superRefine((pattern, context) => {
    const problem = checkEventTypePattern(pattern);
    if (problem) context.addIssue(problem);
  });

const identifiers = listOf(text(1000)).optional();

export const eventFiltersSchema = z.strictObject({
  type: listOf(eventTypePattern).optional().describe('Exact types, or families such as "template.*".'),
  phone_number_id: identifiers,
  wamid: identifiers,
  wa_id: identifiers.describe("Phone numbers, with or without a plus, spaces and dashes."),
  user_id: identifiers,
  from: time.optional().describe("Inclusive. An ISO 8601 time with any offset, or a date."),
  to: time.optional().describe("Exclusive."),
  q: text(1000)
    .optional()
    .describe("Finds an event id, a delivery id, a wamid, a phone number, a user id or a seq."),
});

export const listEventsSchema = eventFiltersSchema.extend({
  ...pageQuery(/^\d{1,15}$/),
  since: queryNumber(0, Number.MAX_SAFE_INTEGER)
    .optional()
    .describe("Lists the events after this seq, oldest first."),
  include_raw: queryBoolean.default(true),
  include_outcome: queryBoolean
    .default(false)
    .describe("Adds times_received, delivery_counts and dead_replayed to each event."),
});

export const getEventSchema = z.strictObject({ include_raw: queryBoolean.default(true) });

const jsonObject = z.record(z.string(), z.unknown());

export const envelopeSchema = z
  .object({
    id: z.string(),
    type: z.string(),
    api_version: z.literal(API_VERSION),
    created_at: timestamp,
    seq: z.int().describe("Counts 1, 2, 3 in a workspace, with no gaps."),
    phone_number_id: z.string().nullable(),
    waba_id: z.string().nullable(),
    wamid: z.string().nullable(),
    wa_id: z.string().nullable(),
    user_id: z.string().nullable(),
    group_id: z.string().nullable(),
    dedupe_key: z.string().nullable().describe("The same for every copy of one fact. Null in a stub."),
    test: z.literal(true).optional().describe("Present on made-up events."),
    erased: z
      .literal(true)
      .optional()
      .describe("Present on a stub, which is what is left of an erased event."),
    data: jsonObject.nullable().describe("Meta's own object. Null in a stub."),
    raw: jsonObject
      .nullable()
      .optional()
      .describe("Meta's whole POST, unchanged. Left out when include_raw is false."),
  })
  .meta({ id: "Event" });

export const listedEventSchema = envelopeSchema
  .extend({
    times_received: z.int().optional().describe("With include_outcome."),
    delivery_counts: z
      .record(z.string(), z.int())
      .optional()
      .describe("With include_outcome: how many of its deliveries have each status."),
    dead_replayed: z
      .int()
      .optional()
      .describe("With include_outcome: how many of the dead ones a replay has made good."),
  })
  .meta({ id: "ListedEvent" });

export const eventTypeSchema = z
  .object({
    name: z.string(),
    family: z.string(),
    group: z.string(),
    description: z.string(),
    meta_field: z.string().nullable(),
    example: envelopeSchema,
  })
  .meta({ id: "EventType" });

export type Envelope = z.infer<typeof envelopeSchema>;
export type ListedEvent = z.infer<typeof listedEventSchema>;
export type EventType = z.infer<typeof eventTypeSchema>;
export type EventFilters = z.infer<typeof eventFiltersSchema>;
export type ListEventsInput = z.infer<typeof listEventsSchema>;

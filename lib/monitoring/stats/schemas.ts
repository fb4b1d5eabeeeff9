import { z } from "zod";
import { listOf, oneOf, time, uuid, wholeNumber } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";

export const INTERVALS = ["1m", "5m", "15m", "1h", "3h", "1d", "7d"] as const;

export const statsQuerySchema = z.strictObject({
  from: time.optional().describe("Inclusive. By default, 24 hours before to."),
  to: time.optional().describe("Exclusive. By default, now."),
  interval: oneOf(INTERVALS)
    .optional()
    .describe("The length of a point of the series. By default, the shortest that gives about 100 at most."),
  endpoint_id: listOf(uuid).optional().describe("Count only the deliveries and attempts of these endpoints."),
});

const percentilesSchema = z
  .object({ p50: z.int(), p95: z.int(), p99: z.int() })
  .meta({ id: "Percentiles", description: "In milliseconds, to within a tenth." });

const ledger = {
  deliveries: z.int().describe("The sum of succeeded, waiting, dead and cancelled."),
  succeeded: z.int(),
  waiting: z.int(),
  dead: z.int(),
  cancelled: z.int(),
};

const deliveryFigures = {
  ...ledger,
  recovered: z.int().describe("Of the dead, those that a replay has since delivered."),
  superseded: z.int().describe("Of the cancelled, those that a replay delivered first."),
  replays: z.object(ledger).describe("Replays, which the figures above leave out."),
  attempts: z.int().describe("Made in this time, replays included."),
  failed_attempts: z.int(),
  attempts_by_outcome: z.record(z.string(), z.int()).describe("By HTTP status, or by error where none came."),
  latency_ms: percentilesSchema.nullable().describe("From an event's storing to its successful delivery."),
  response_ms: percentilesSchema.nullable().describe("The durations of attempts."),
};

const figures = {
  received: z.int().describe("The workspace's events, each once."),
  duplicates: z.int().describe("Further copies of those events, which were dropped."),
  ...deliveryFigures,
};

export const statsSchema = z
  .object({
    from: timestamp.describe("Rounded down to the minute, or to the hour if over 8 days ago."),
    to: timestamp.describe("Rounded up likewise."),
    interval: z.enum(INTERVALS),
    ...figures,
    endpoints: z
      .array(z.object({ endpoint_id: z.uuid(), ...deliveryFigures }))
      .describe("Those with a delivery or an attempt in the range, deleted ones included."),
    series: z
      .array(z.object({ from: timestamp, to: timestamp, ...figures }).meta({ id: "StatsPoint" }))
      .describe("Oldest first, with no gaps. The first and last are cut to the range."),
  })
  .meta({ id: "Stats" });

export const dismissDeadSchema = z.strictObject({
  at_most: wholeNumber(0, Number.MAX_SAFE_INTEGER)
    .optional()
    .describe(
      "The count that you saw. If more need attention by now, the answer is 409 and none is dismissed.",
    ),
});

export const dismissedSchema = z.object({ dismissed: z.int() }).meta({ id: "Dismissed" });

export type Interval = (typeof INTERVALS)[number];
export type StatsQuery = z.infer<typeof statsQuerySchema>;
export type Percentiles = z.infer<typeof percentilesSchema>;
export type Stats = z.infer<typeof statsSchema>;
export type StatsPoint = Stats["series"][number];
export type DeliveryFigures = Omit<Stats["endpoints"][number], "endpoint_id">;
export type Ledger = Stats["replays"];
export type Dismissed = z.infer<typeof dismissedSchema>;

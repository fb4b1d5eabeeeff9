import { z } from "zod";
import { listOf, oneOf, queryBoolean, queryNumber, text, time, uuid } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";
import { eventTypePattern } from "@/lib/log/events/schemas";

export const MAX_EVENTS_PER_REPLAY = 10_000;
/** A call looks at no more events than this, and nor does each of its counts, so that its cost does not grow with the log. */
export const MAX_LOOKED_AT = 100_000;

export const REPLAYABLE_STATUSES = ["dead", "failed", "pending", "succeeded", "missing"] as const;

const seq = queryNumber(0, Number.MAX_SAFE_INTEGER);

/** What a dry run saw, so that the replay that follows takes no more. */
export interface Pin {
  /** One past the last `seq`. */
  endSeq: number;
  /** Deliveries that ended later are not looked at. */
  endedBy: Date | null;
  /** Null if there were too many to count. */
  matching: number | null;
}

export function writePin({ endSeq, endedBy, matching }: Pin): string {
  return `pin_${endSeq}_${endedBy?.getTime() ?? ""}_${matching ?? ""}`;
}

const pin = text(100)
  .regex(/^pin_\d{1,15}_\d{0,15}_\d{0,15}$/, "Use the pin that a dry run gave.")
  .transform((written): Pin => {
    const [, endSeq, endedBy, matching] = written.split("_");
    return {
      endSeq: Number(endSeq),
      endedBy: endedBy ? new Date(Number(endedBy)) : null,
      matching: matching ? Number(matching) : null,
    };
  });

export const replayEventsSchema = z
  .strictObject({
    from: time
      .nullish()
      .describe("Inclusive, on the event's time. An ISO 8601 time with any offset, or a date."),
    to: time.nullish().describe("Exclusive."),
    from_seq: seq
      .nullish()
      .describe("Inclusive. To continue a replay, send its next_from_seq with the same filters."),
    to_seq: seq.nullish().describe("Inclusive."),
    status: listOf(oneOf(REPLAYABLE_STATUSES))
      .nullish()
      .describe(
        "Of the event's latest delivery to this endpoint that is not cancelled. With none it is missing.",
      ),
    event_types: listOf(eventTypePattern)
      .nullish()
      .describe('Exact types, or families such as "template.*".'),
    all: queryBoolean
      .default(false)
      .describe(
        "Goes on past 10,000 events, in the background and as one replay, until the range is used up.",
      ),
    pin: pin
      .nullish()
      .describe(
        "From a dry run with the same filters. The replay then takes no more than that counted, or answers 409.",
      ),
    dry_run: queryBoolean.default(false).describe("Counts, and queues nothing."),
  })
  .refine(({ from, to }) => !from || !to || from <= to, {
    path: ["to"],
    error: "This must not be before from.",
  })
  .refine(({ from_seq, to_seq }) => (from_seq ?? 0) <= (to_seq ?? Infinity), {
    path: ["to_seq"],
    error: "This must not be less than from_seq.",
  });

const countsShape = {
  queued: z.int().describe("Deliveries made, one for each event."),
  skipped_expired: z.int().describe("Matching events that have expired or been erased."),
  skipped_in_progress: z
    .int()
    .describe("Matching events that another replay is already bringing to this endpoint."),
  next_from_seq: z
    .int()
    .nullable()
    .describe(
      "Where the next call continues, once this one has taken 10,000 events or looked at 100,000. Null when nothing is left. With all, Postern continues by itself.",
    ),
};

export const queuedReplaySchema = z
  .object({ replay_id: z.string(), ...countsShape })
  .meta({ id: "QueuedReplay" });

export const replayCountsSchema = z
  .object({
    ...countsShape,
    queued: z.int().describe("What this call would queue."),
    matching: z.int().describe("All that can be replayed: queued and over_cap together."),
    over_cap: z.int().describe("Left for further calls."),
    exact: z
      .boolean()
      .describe("False when counting stopped after 100,000 events, so that there may be more."),
    pin: z.string().describe("Send it with the replay, to leave out what has come to match since."),
  })
  .meta({ id: "ReplayCounts" });

export const replayProgressSchema = z.object({
  waiting: z.int().describe("Not tried yet."),
  retrying: z.int(),
  succeeded: z.int(),
  dead: z.int(),
  cancelled: z.int(),
});

export const replaySchema = z
  .object({
    id: z.string(),
    endpoint_id: z.uuid(),
    status: z
      .enum(["queued", "running", "completed", "cancelled"])
      .describe(
        "It is queued until something has been tried, and completed once nothing is unfinished. It is cancelled if it was stopped, or if all of its deliveries were.",
      ),
    filters: z.object({
      from: timestamp.nullish(),
      to: timestamp.nullish(),
      from_seq: z.int().nullish(),
      to_seq: z.int().nullish(),
      status: z.array(z.enum(REPLAYABLE_STATUSES)).nullish(),
      event_types: z.array(z.string()).nullish(),
    }),
    ...countsShape,
    is_queueing: z.boolean().describe("True while a replay with all is still looking for events."),
    progress: replayProgressSchema.describe("Adds up to queued."),
    created_by: z.string(),
    created_at: timestamp,
    finished_at: timestamp.nullable(),
  })
  .meta({ id: "Replay" });

export const listReplaysSchema = z.strictObject({ endpoint_id: listOf(uuid).optional(), ...idPageQuery });

export type ReplayableStatus = (typeof REPLAYABLE_STATUSES)[number];
export type ReplayInput = Omit<z.infer<typeof replayEventsSchema>, "dry_run">;
export type ReplayFilters = Omit<ReplayInput, "all" | "pin">;
export type QueuedReplay = z.infer<typeof queuedReplaySchema>;
export type ReplayCounts = z.infer<typeof replayCountsSchema>;
export type ReplayProgress = z.infer<typeof replayProgressSchema>;
export type Replay = z.infer<typeof replaySchema>;
export type ListReplaysInput = z.infer<typeof listReplaysSchema>;

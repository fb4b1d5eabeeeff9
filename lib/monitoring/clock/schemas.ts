import { z } from "zod";
import { time } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";

export const clockStatusSchema = z
  .object({
    now: timestamp,
    leap: z
      .object({
        from: timestamp.describe("When Postern last ran before it."),
        purge_waits_until: timestamp,
      })
      .nullable()
      .describe("Set while the clock is over a week ahead of that, and is not yet believed."),
    log_ahead_until: timestamp
      .nullable()
      .describe("Set while the newest event lies in the future. New events take this as their created_at."),
  })
  .meta({ id: "Clock" });

export const confirmClockSchema = z.strictObject({
  now: time.describe("The time by your own clock. The server's must be within a day of it."),
});

export type ClockStatus = z.infer<typeof clockStatusSchema>;

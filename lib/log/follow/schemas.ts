import { z } from "zod";
import { timestamp } from "@/lib/base/output";
import { pageQuery } from "@/lib/base/pages";

export const leftOutEventSchema = z
  .object({
    event_id: z.string(),
    seq: z.int(),
    type: z.string(),
    error: z.string().describe("The kind of error, and where it arose. It never quotes the event."),
    failed_at: timestamp.describe("The latest try."),
    is_waiting: z.boolean().describe("True from the request to apply it again until that has been tried."),
  })
  .meta({ id: "LeftOutEvent" });

export const listLeftOutSchema = z.strictObject(pageQuery(/^\d{1,15}$/));

export type LeftOutEvent = z.infer<typeof leftOutEventSchema>;

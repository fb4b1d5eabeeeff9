import { z } from "zod";
import { queryBoolean } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";

const TASK_KINDS = [
  "erase_contact",
  "delete_endpoint",
  "queue_replay",
  "cancel_replay",
  "release_backlog",
  "free_lines",
  "retry_transforms",
  "erase_client",
] as const;

export const TASK_TITLES: Record<TaskKind, string> = {
  erase_contact: "Removing an erased contact's events from storage",
  delete_endpoint: "Cancelling a deleted endpoint's deliveries",
  queue_replay: "Queueing a long replay",
  cancel_replay: "Cancelling a replay's deliveries",
  release_backlog: "Bringing a recovered endpoint's retries forward",
  free_lines: "Freeing the deliveries that waited their turn",
  retry_transforms: "Retrying the deliveries that the old transform failed on",
  erase_client: "Erasing what a deleted client held",
};

export const taskSchema = z
  .object({
    id: z.string(),
    kind: z.enum(TASK_KINDS),
    title: z.string(),
    subject_id: z.string().describe("The contact, endpoint, replay or client."),
    status: z
      .enum(["running", "failing", "completed"])
      .describe("A failing task is tried again until it completes."),
    done: z.int().describe("Events or deliveries dealt with so far."),
    total: z.int().nullable().describe("How many there were at the start, if that is known."),
    created_at: timestamp,
    finished_at: timestamp.nullable(),
  })
  .meta({ id: "Task" });

export const listTasksSchema = z.strictObject({
  ...idPageQuery,
  unfinished: queryBoolean.default(false).describe("Leaves out the completed ones."),
});

export type TaskKind = (typeof TASK_KINDS)[number];
export type Task = z.infer<typeof taskSchema>;
export type ListTasksInput = z.infer<typeof listTasksSchema>;

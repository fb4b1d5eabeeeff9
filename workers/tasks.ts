import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { repeat, type Repeating } from "@/lib/base/repeat";
import type { TaskKind } from "@/lib/base/tasks/schemas";
import { stepNextTask, type TaskStep } from "@/lib/base/tasks/tasks";
import { eraseClient } from "@/lib/data/erasure/erase-client";
import { eraseHiddenEvents } from "@/lib/data/erasure/erase-contact";
import { freeLines, releaseMore, retryFailedTransforms } from "@/lib/delivery/backlog/release";
import { cancelDeletedEndpoint } from "@/lib/delivery/endpoints/delete-endpoint";
import { cancelReplayStep } from "@/lib/delivery/replays/cancel-replay";
import { queueNextPart } from "@/lib/delivery/replays/queue-replay";

const LOOK_EVERY_MS = SECOND;

export const TASK_STEPS: Record<TaskKind, TaskStep> = {
  erase_contact: eraseHiddenEvents,
  delete_endpoint: cancelDeletedEndpoint,
  queue_replay: queueNextPart,
  cancel_replay: cancelReplayStep,
  release_backlog: releaseMore,
  free_lines: freeLines,
  retry_transforms: retryFailedTransforms,
  erase_client: eraseClient,
};

/** A timer of the process rather than a job: the tasks' rows are the queue, and their locks keep workers apart. */
export function startTasks(services: Services): Repeating {
  const work = async (stopped: AbortSignal): Promise<void> => {
    while (!stopped.aborted) {
      const startedAt = performance.now();
      if (!(await stepNextTask(services, TASK_STEPS))) return;
      // Resting as long as the step took leaves ingest and deliveries their share, however busy the database is.
      await sleep(Math.min(performance.now() - startedAt, LOOK_EVERY_MS));
    }
  };
  return repeat(LOOK_EVERY_MS, work, (err) => services.log.warn({ err }, "Tasks could not be read"));
}

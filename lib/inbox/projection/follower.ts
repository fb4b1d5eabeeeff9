import { SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { repeat, type Repeating } from "@/lib/base/repeat";
import { addCursors, workspacesBehind } from "./cursor";
import { followLog } from "./follow-log";
import { raiseDue } from "./raise-due";

const LOOK_EVERY_MS = 250;
/** A contact's and a conversation's rows are written once a batch, so under load fewer batches cost less. */
const BUSY_EVENTS = 100;
const BUSY_PAUSE_MS = 750;
/** A round ends after this long even if work is left, so that a stop need not wait for it. */
const ROUND_MS = 2 * SECOND;
const RAISE_DUE_EVERY_MS = 2 * SECOND;

/** Gives each workspace that is behind a batch in turn, until none is or `deadline` passes. Gives the events applied, or 0 if cut short. */
export async function followLogs(services: Services, deadline = Infinity): Promise<number> {
  const found = await services.hotSql.run(workspacesBehind);
  const newcomers = found.filter(({ hasCursor }) => !hasCursor).map(({ id }) => id);
  if (newcomers.length > 0) await services.hotSql.run(addCursors, newcomers);

  let applied = 0;
  let behind = found.map(({ id }) => id);
  while (behind.length > 0 && performance.now() < deadline) {
    const still: string[] = [];
    for (const workspaceId of behind) {
      const progress = await followLog(services, workspaceId).catch((err: unknown) =>
        services.log.warn({ err, workspace_id: workspaceId }, "The inbox could not follow a log"),
      );
      applied += progress?.applied ?? 0;
      if (progress?.isBehind) still.push(workspaceId);
    }
    behind = still;
  }
  return behind.length > 0 ? 0 : applied;
}

/** Timers of the process rather than jobs: a round is cheaper than a job, and the cursors' locks keep workers apart. */
export function startInbox(services: Services): Repeating {
  const warn = (err: unknown): void => services.log.warn({ err }, "The inbox could not look for work");
  let restUntil = 0;
  const follow = async (): Promise<void> => {
    if (performance.now() < restUntil) return;
    const applied = await followLogs(services, performance.now() + ROUND_MS);
    if (applied >= BUSY_EVENTS) restUntil = performance.now() + BUSY_PAUSE_MS;
  };
  const loops = [
    repeat(LOOK_EVERY_MS, follow, warn),
    repeat(RAISE_DUE_EVERY_MS, () => raiseDue(services), warn),
  ];
  return { stop: async () => void (await Promise.all(loops.map((loop) => loop.stop()))) };
}

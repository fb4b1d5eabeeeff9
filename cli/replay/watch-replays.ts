import { setTimeout as sleep } from "node:timers/promises";
import { ApiRefusal, callApi, type ApiOptions } from "@/cli/api-client";
import type { Replay, ReplayProgress } from "@/lib/delivery/replays/schemas";

const POLL_MS = 500;

function addUp(replays: Replay[]): ReplayProgress {
  const sum = (state: keyof ReplayProgress): number =>
    replays.reduce((total, { progress }) => total + progress[state], 0);
  return {
    waiting: sum("waiting"),
    retrying: sum("retrying"),
    succeeded: sum("succeeded"),
    dead: sum("dead"),
    cancelled: sum("cancelled"),
  };
}

/** Resolves when nothing is unfinished. Replays outlive a restart of Postern, and so does this. */
export async function watchReplays(
  api: ApiOptions,
  ids: string[],
  onProgress: (progress: ReplayProgress) => void,
): Promise<ReplayProgress> {
  const latest = new Map<string, Replay>();
  for (; ; await sleep(POLL_MS)) {
    try {
      for (const id of ids)
        if (!latest.get(id)?.finished_at) latest.set(id, await callApi<Replay>(api, `/v1/replays/${id}`));
    } catch (error) {
      if (error instanceof ApiRefusal && error.mayPass) continue;
      throw error;
    }
    const progress = addUp([...latest.values()]);
    onProgress(progress);
    if (progress.waiting + progress.retrying === 0) return progress;
  }
}

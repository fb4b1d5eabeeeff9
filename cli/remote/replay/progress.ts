import { setTimeout as sleep } from "node:timers/promises";
import { ApiRefusal, callApi, type ApiOptions } from "@/cli/remote/api-client";
import { bar } from "@/cli/system/progress";
import type { Replay, ReplayProgress } from "@/lib/delivery/replays/schemas";

const POLL_MS = 500;

/** Reads a replay until `isEnough` says so. Replays outlive a restart of Postern, and so does this. */
export async function watchReplay(
  api: ApiOptions,
  id: string,
  isEnough: (replay: Replay) => boolean,
): Promise<Replay> {
  for (; ; await sleep(POLL_MS)) {
    try {
      const replay = await callApi<Replay>(api, `/v1/replays/${id}`);
      if (isEnough(replay)) return replay;
    } catch (error) {
      if (!(error instanceof ApiRefusal && error.isTemporary)) throw error;
    }
  }
}

export function describeProgress({ waiting, retrying, succeeded, dead, cancelled }: ReplayProgress): string {
  const finished = succeeded + dead + cancelled;
  const total = finished + waiting + retrying;
  const troubles = Object.entries({ retrying, dead, cancelled }).flatMap(([word, count]) =>
    count > 0 ? `, ${count} ${word}` : [],
  );
  return `${bar(finished / Math.max(total, 1))} ${succeeded} of ${total} delivered${troubles.join("")}`;
}

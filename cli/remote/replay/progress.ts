import { setTimeout as sleep } from "node:timers/promises";
import { ApiRefusal, callApi, type ApiOptions } from "@/cli/remote/api-client";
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
      if (error instanceof ApiRefusal && error.isTemporary) continue;
      throw error;
    }
    const progress = addUp([...latest.values()]);
    onProgress(progress);
    if (progress.waiting + progress.retrying === 0) return progress;
  }
}

const WIDTH = 24;

function describeProgress({ waiting, retrying, succeeded, dead, cancelled }: ReplayProgress): string {
  const finished = succeeded + dead + cancelled;
  const total = finished + waiting + retrying;
  const filled = Math.floor((WIDTH * finished) / Math.max(total, 1));
  const troubles = Object.entries({ retrying, dead, cancelled }).flatMap(([word, count]) =>
    count > 0 ? `, ${count} ${word}` : [],
  );
  return `[${"#".repeat(filled).padEnd(WIDTH, "-")}] ${succeeded} of ${total} delivered${troubles.join("")}`;
}

/** Redraws one line on a terminal. Anywhere else, it adds a line for each change. */
export function progressBar(stream: NodeJS.WriteStream): {
  show(progress: ReplayProgress): void;
  end(): void;
} {
  let shown = "";
  return {
    show(progress) {
      const line = describeProgress(progress);
      if (line === shown) return;
      shown = line;
      stream.write(stream.isTTY ? `\r${line.slice(0, (stream.columns || 80) - 1)}\x1b[K` : `${line}\n`);
    },
    end() {
      if (stream.isTTY) stream.write("\n");
    },
  };
}

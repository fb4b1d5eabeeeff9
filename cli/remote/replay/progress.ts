import { setTimeout as sleep } from "node:timers/promises";
import { ApiRefusal, callApi, type ApiOptions } from "@/cli/remote/api-client";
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

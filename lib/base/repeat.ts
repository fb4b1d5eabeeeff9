import { setTimeout as sleep } from "node:timers/promises";

export interface Repeating {
  /** Resolves once a run in progress has ended. */
  stop(): Promise<void>;
}

/** Runs `task` now, and again `pauseMs` after each run, whether or not that failed. */
export function repeat(
  pauseMs: number,
  task: (stopped: AbortSignal) => Promise<unknown>,
  onError: (error: unknown) => void,
): Repeating {
  const stopped = new AbortController();
  const loop = (async () => {
    while (!stopped.signal.aborted) {
      await task(stopped.signal).catch(onError);
      await sleep(pauseMs, undefined, { signal: stopped.signal }).catch(() => undefined);
    }
  })();
  return {
    stop() {
      stopped.abort();
      return loop;
    },
  };
}

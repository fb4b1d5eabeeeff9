import { LONGEST_WAKEUP_PAUSE_MS } from "@/lib/infra/queue/wakeups";

const SHORTEST_PAUSE_MS = 4;
const LONGEST_PAUSE_MS = 12;
const MARGIN_MS = 20;

/**
 * After work, more is likely, and looking again is far cheaper than another job. Wake-ups thin out as a burst
 * goes on, so the longer it has lasted, the longer the job stays to look.
 */
export class Linger {
  private burstStartedAt = 0;
  private lastWorkAt = -Infinity;

  /** How long to pause before the next look, or undefined when it is time to leave. */
  pauseAfter(foundWork: boolean): number | undefined {
    const now = performance.now();
    const quietMs = now - this.lastWorkAt;
    if (foundWork) {
      if (quietMs > 2 * LONGEST_WAKEUP_PAUSE_MS) this.burstStartedAt = now;
      this.lastWorkAt = now;
    }
    const burstMs = Math.min(this.lastWorkAt - this.burstStartedAt, LONGEST_WAKEUP_PAUSE_MS);
    if (!foundWork && quietMs > burstMs + MARGIN_MS) return undefined;
    return burstMs < LONGEST_WAKEUP_PAUSE_MS ? SHORTEST_PAUSE_MS : LONGEST_PAUSE_MS;
  }
}

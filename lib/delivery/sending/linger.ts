import { LONGEST_WAKEUP_PAUSE_MS } from "@/lib/base/queue/wakeups";

const SHORTEST_PAUSE_MS = 4;
const LONGEST_PAUSE_MS = 40;
/** The pause grows with the load, since a worker that is short of time gains most from large leases. */
const PAUSE_MS_PER_DELIVERY_A_MS = 8;
const RATE_SPAN_MS = 200;
const MARGIN_MS = 20;

/**
 * After work, more is likely, and looking again is far cheaper than another job. Wake-ups thin out as a burst
 * goes on, so the longer it has lasted, the longer the job stays to look.
 */
export class Linger {
  private burstStartedAt = 0;
  private lastWorkAt = -Infinity;
  private deliveriesPerMs = 0;

  /** How long to pause before the next look, or undefined when it is time to leave. */
  pauseAfter(leased: number): number | undefined {
    const now = performance.now();
    const quietMs = now - this.lastWorkAt;
    if (leased > 0) {
      if (quietMs > 2 * LONGEST_WAKEUP_PAUSE_MS) this.burstStartedAt = now;
      this.lastWorkAt = now;
      this.deliveriesPerMs = this.deliveriesPerMs * Math.exp(-quietMs / RATE_SPAN_MS) + leased / RATE_SPAN_MS;
    } else if (
      quietMs >
      Math.min(this.lastWorkAt - this.burstStartedAt, LONGEST_WAKEUP_PAUSE_MS) + MARGIN_MS
    ) {
      return undefined;
    }
    const pauseMs = Math.round(this.deliveriesPerMs * PAUSE_MS_PER_DELIVERY_A_MS);
    return Math.min(Math.max(pauseMs, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { LONGEST_WAKEUP_PAUSE_MS } from "@/lib/base/queue/wakeups";

const SHORTEST_PAUSE_MS = 3;
/** At one delivery a millisecond. It grows with the square of the load: only a worker that is short of time needs large leases. */
const PAUSE_MS = 4.5;
/** A lane that is alone takes nobody's turn, and its pause is most of the time from a commit to the receiver. */
const LONE_LANE_SHARE = 0.35;
const LONGEST_PAUSE_PER_LANE_MS = 70;
const LONGEST_PAUSE_MS = 400;
const RATE_SPAN_MS = 200;
const MARGIN_MS = 20;
/** A job that lingers keeps its place in the worker, and some places must stay free. */
const MAX_PAUSING_LANES = 48;

/** A process's lanes together. A lease costs about the same however little it takes, so the more are busy, the longer each pauses. */
export class Crowd {
  private pausing = 0;
  private deliveriesPerMs = 0;
  private countedAt = 0;

  get isFull(): boolean {
    return this.pausing >= MAX_PAUSING_LANES;
  }

  count(leased: number): void {
    const now = performance.now();
    this.deliveriesPerMs =
      this.deliveriesPerMs * Math.exp((this.countedAt - now) / RATE_SPAN_MS) + leased / RATE_SPAN_MS;
    this.countedAt = now;
  }

  /** Between two leases. */
  pause(): Promise<void> {
    const perLaneMs = Math.min(PAUSE_MS * this.deliveriesPerMs ** 2, LONGEST_PAUSE_PER_LANE_MS);
    return this.wait(this.pausing === 0 ? perLaneMs * LONE_LANE_SHARE : perLaneMs, sleep);
  }

  /** Runs `waiting` with `perLaneMs` for each lane that waits, or with that alone once too many do. */
  async wait(perLaneMs: number, waiting: (milliseconds: number) => Promise<unknown>): Promise<void> {
    const lanes = this.isFull ? 1 : this.pausing + 1;
    this.pausing++;
    await waiting(Math.min(Math.max(Math.round(perLaneMs * lanes), SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS));
    this.pausing--;
  }
}

/**
 * After work, more is likely, and looking again is far cheaper than another job. Wake-ups thin out as a burst
 * goes on, so the longer it has lasted, the longer the job stays to look.
 */
export class Linger {
  private burstStartedAt = 0;
  private lastWorkAt = -Infinity;

  constructor(private readonly crowd: Crowd) {}

  /** Whether to pause and look again after a lease, or to leave. */
  staysAfter(leased: number): boolean {
    this.crowd.count(leased);
    const now = performance.now();
    const quietMs = now - this.lastWorkAt;
    if (leased > 0) {
      if (quietMs > 2 * LONGEST_WAKEUP_PAUSE_MS) this.burstStartedAt = now;
      this.lastWorkAt = now;
    }
    const patienceMs = Math.min(this.lastWorkAt - this.burstStartedAt, LONGEST_WAKEUP_PAUSE_MS) + MARGIN_MS;
    return !this.crowd.isFull && (leased > 0 || quietMs <= patienceMs);
  }
}

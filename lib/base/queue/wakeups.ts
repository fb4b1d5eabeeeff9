import { setTimeout as sleep } from "node:timers/promises";
import type { JobsOptions } from "bullmq";
import { SECOND, type Clock } from "@/lib/base/clock";
import type { Logger } from "@/lib/base/config/logger";
import type { EndpointKey, Queues } from "./queues";
import { Turns } from "./turns";

const WAKEUP_PAUSE_MS = 10;
export const LONGEST_WAKEUP_PAUSE_MS = 160;
/** With many workspaces busy, such as an agency's clients, each is woken less often. A first wake-up never waits. */
const PAUSE_PER_BUSY_WORKSPACE_MS = 20;
const LONGEST_CROWDED_PAUSE_MS = 500;
/** Timers that fall in one slot share a job. */
const TIMER_SLOT_MS = 100;

/** One job runs and at most one waits, so a wake-up during a run is not lost. */
export function wakeUpOptions(id: string, priority: number): JobsOptions {
  return { deduplication: { id, keepLastIfActive: true }, priority };
}

/** Tells the workers that an endpoint has work. Nobody waits for it: the sweep makes up for one that is lost. */
export class Wakeups {
  private readonly sending = new Map<string, Promise<void>>();
  /** The longest pause that all who have asked since the last wake-up allow after the next. */
  private readonly wanted = new Map<string, number>();
  /** How many of each workspace's endpoints are in `sending`. */
  private readonly busy = new Map<string, number>();
  private readonly turns = new Turns();
  private closed = false;

  constructor(
    private readonly queues: Queues,
    private readonly clock: Clock,
    private readonly log: Logger,
  ) {}

  /** Under load every commit asks for a wake-up, and a job that lingers needs none of them, so these thin out. */
  wakeForNewEvents(endpoint: EndpointKey): void {
    this.wake(endpoint, LONGEST_WAKEUP_PAUSE_MS);
  }

  wake(endpoint: EndpointKey, longestPauseMs = WAKEUP_PAUSE_MS): void {
    const { endpointId } = endpoint;
    if (this.closed) return;
    this.wanted.set(endpointId, Math.min(longestPauseMs, this.wanted.get(endpointId) ?? Infinity));
    if (!this.sending.has(endpointId)) this.sending.set(endpointId, this.send(endpoint));
  }

  /** An endpoint's own job is never delayed, because a delayed job would absorb every wake-up until then. */
  wakeAt({ workspaceId, endpointId }: EndpointKey, time: Date): void {
    const slot = Math.ceil(time.getTime() / TIMER_SLOT_MS) * TIMER_SLOT_MS;
    const delay = slot - this.clock.now().getTime();
    if (delay <= 0 || this.closed) return this.wake({ workspaceId, endpointId });
    const options = { jobId: `${endpointId}-${slot}`, delay };
    this.turns
      .take(workspaceId, () => this.queues.add("timers", "wake", { workspaceId, endpointId }, options))
      .catch((err: unknown) =>
        this.log.warn({ err, endpoint_id: endpointId }, "A timer was left to the sweep"),
      );
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.race([Promise.all(this.sending.values()), sleep(SECOND, undefined, { ref: false })]);
  }

  private async send(endpoint: EndpointKey): Promise<void> {
    const { workspaceId, endpointId } = endpoint;
    this.countBusy(workspaceId, 1);
    for (let pauseMs = WAKEUP_PAUSE_MS; this.wanted.has(endpointId); pauseMs *= 2) {
      pauseMs = Math.min(pauseMs, this.wanted.get(endpointId) ?? Infinity);
      this.wanted.delete(endpointId);
      try {
        await this.turns.take(workspaceId, () => {
          const priority = this.turns.priorityOf(endpoint, this.clock.now());
          return this.queues.add("endpoints", "drain", { endpointId }, wakeUpOptions(endpointId, priority));
        });
        const crowdedMs = Math.min(
          (this.busy.size - 1) * PAUSE_PER_BUSY_WORKSPACE_MS,
          LONGEST_CROWDED_PAUSE_MS,
        );
        await sleep(Math.max(pauseMs, crowdedMs));
      } catch (err) {
        this.log.warn({ err, endpoint_id: endpointId }, "A wake-up was left to the sweep");
        await sleep(SECOND);
      }
    }
    this.sending.delete(endpointId);
    this.countBusy(workspaceId, -1);
  }

  private countBusy(workspaceId: string, change: number): void {
    const count = (this.busy.get(workspaceId) ?? 0) + change;
    if (count > 0) this.busy.set(workspaceId, count);
    else this.busy.delete(workspaceId);
  }
}

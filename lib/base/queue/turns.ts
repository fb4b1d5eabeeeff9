import { SECOND } from "@/lib/base/clock";
import type { EndpointKey } from "./queues";

/** An endpoint counts towards its workspace's burst for this long after it was woken. */
const BURST_MS = 5 * SECOND;
const ENDPOINTS_PER_TURN = 8;
const LONGEST_YIELD_SECONDS = 30;
/** BullMQ's priorities end at 2 ** 21, so they start over every twelve days. Jobs from before then wait for a lull. */
const SECONDS_PER_ROUND = 2 ** 20;

/** Makes workspaces take turns, so that one event for a thousand endpoints holds up no other workspace's. */
export class Turns {
  private readonly adding = new Map<string, Promise<unknown>>();
  /** By workspace: when each endpoint was last woken, oldest first. */
  private readonly bursts = new Map<string, Map<string, number>>();

  /** Runs one of a workspace's `add`s at a time, so that it cannot take all of the queue's connections. */
  take(workspaceId: string, add: () => Promise<void>): Promise<void> {
    const added = this.adding.get(workspaceId)?.then(add) ?? add();
    const ended = added
      .catch(() => undefined)
      .finally(() => this.adding.get(workspaceId) === ended && this.adding.delete(workspaceId));
    this.adding.set(workspaceId, ended);
    return added;
  }

  /**
   * The lowest goes first. It is the present second, and a second later for each few endpoints that the workspace
   * has lately woken. A quiet workspace so overtakes a burst, yet no job is overtaken for ever.
   */
  priorityOf({ workspaceId, endpointId }: EndpointKey, now: Date): number {
    const time = now.getTime();
    const burst = this.bursts.get(workspaceId) ?? new Map<string, number>();
    this.bursts.set(workspaceId, burst);
    burst.delete(endpointId);
    for (const [id, wokenAt] of burst) {
      if (time - wokenAt < BURST_MS) break;
      burst.delete(id);
    }
    const yieldSeconds = Math.min(Math.floor(burst.size / ENDPOINTS_PER_TURN), LONGEST_YIELD_SECONDS);
    burst.set(endpointId, time);
    return 1 + (Math.floor(time / SECOND) % SECONDS_PER_ROUND) + yieldSeconds;
  }
}

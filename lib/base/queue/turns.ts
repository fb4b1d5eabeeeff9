import { SECOND } from "@/lib/base/clock";
import type { EndpointKey } from "./queues";

/** Endpoints of one workspace that are woken within this time of one another belong to one burst. */
const BURST_MS = 2 * SECOND;
const ENDPOINTS_PER_TURN = 8;
/** BullMQ's priorities end at 2 ** 21, so they start over every twelve days. Jobs from before then wait for a lull. */
const SECONDS_PER_ROUND = 2 ** 20;

interface Burst {
  /** Each endpoint's place in it. */
  places: Map<string, number>;
  lastAt: number;
}

/** Makes workspaces take turns, so that one event for a thousand endpoints holds up no other workspace's. */
export class Turns {
  private readonly adding = new Map<string, Promise<unknown>>();
  private readonly bursts = new Map<string, Burst>();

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
   * has already woken in this burst. A quiet workspace so overtakes a burst, yet no job is overtaken for ever.
   */
  priorityOf({ workspaceId, endpointId }: EndpointKey, now: Date): number {
    const time = now.getTime();
    const last = this.bursts.get(workspaceId);
    const places = last && time - last.lastAt < BURST_MS ? last.places : new Map<string, number>();
    this.bursts.set(workspaceId, { places, lastAt: time });
    const place = places.get(endpointId) ?? places.size;
    places.set(endpointId, place);
    return 1 + (Math.floor(time / SECOND) % SECONDS_PER_ROUND) + Math.floor(place / ENDPOINTS_PER_TURN);
  }
}

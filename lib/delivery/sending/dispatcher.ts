import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/base/clock";
import { LONGEST_TIMEOUT_MS } from "@/lib/base/http/answer";
import type { Services } from "@/lib/base/process/services";
import { overdueEndpoints } from "@/lib/delivery/backlog/measure";
import { readEndpoint } from "./endpoint-state";
import { Lane, type Step } from "./lane";
import { newLeaseId, RECORD_WITHIN_MS } from "./lease-terms";
import { Crowd } from "./linger";

/** A job yields after this long, so that a busy endpoint cannot keep another from its turn. */
const TIME_SLICE_MS = SECOND;
/** While places are free nobody waits for a turn, and a new job would only cost. */
const UNCONTESTED_SLICE_MS = 10 * SECOND;
/** Jobs never wait for a receiver and yield when these run short, so they serve any number of endpoints. */
export const ENDPOINT_JOBS_AT_ONCE = 64;
const FREE_PLACES = 8;

/** Runs a worker process's endpoint jobs. It keeps a `Lane` for each endpoint that it is sending to. */
export class Dispatcher {
  private readonly lanes = new Map<string, Lane>();
  private readonly running = new Map<string, Promise<void>>();
  private readonly leaseId = newLeaseId();
  private readonly crowd = new Crowd();
  private stopping = false;

  constructor(private readonly services: Services) {}

  /** The work of an endpoint's job. It does not wait for the requests that it starts. */
  async drain(endpointId: string): Promise<void> {
    // The queue runs one job per endpoint, but it forgets a running one when it is wiped or finds it stalled.
    while (this.running.has(endpointId)) await this.running.get(endpointId);
    const run = this.runSlice(endpointId);
    this.running.set(
      endpointId,
      run.catch(() => undefined).finally(() => this.running.delete(endpointId)),
    );
    await run;
  }

  forgetIdleLanes(): void {
    for (const [endpointId, lane] of this.lanes) {
      if (lane.isIdle && !this.running.has(endpointId)) this.lanes.delete(endpointId);
    }
  }

  /** Lets requests in flight end and records them, so that a restart repeats nothing. */
  async stop(): Promise<void> {
    this.stopping = true;
    const finish = async (): Promise<void> => {
      await Promise.all(this.running.values());
      await Promise.all([...this.lanes.values()].map((lane) => lane.finish()));
    };
    await Promise.race([finish(), sleep(LONGEST_TIMEOUT_MS + RECORD_WITHIN_MS, undefined, { ref: false })]);
  }

  private async runSlice(endpointId: string): Promise<void> {
    const startedAt = performance.now();
    const sliceMs = (): number =>
      this.running.size < ENDPOINT_JOBS_AT_ONCE - FREE_PLACES ? UNCONTESTED_SLICE_MS : TIME_SLICE_MS;
    while (!this.stopping && performance.now() - startedAt < sliceMs()) {
      if ((await this.step(endpointId)) === "done") return;
    }
    if (!this.stopping) this.lanes.get(endpointId)?.wake();
  }

  private async step(endpointId: string): Promise<Step> {
    const { clock, hotSql } = this.services;
    const endpoint = await readEndpoint(hotSql, endpointId, this.leaseId, clock.now());
    if (!endpoint) return "done";
    const lane =
      this.lanes.get(endpointId) ??
      new Lane(
        this.services,
        { workspaceId: endpoint.workspaceId, endpointId, leaseId: this.leaseId },
        this.crowd,
      );
    this.lanes.set(endpointId, lane);
    return lane.step(endpoint);
  }
}

/** Wakes every endpoint with overdue work. It is why a lost job, or a wiped queue, costs only seconds. */
export async function sweep({ hotSql, clock, wakeups }: Services): Promise<void> {
  for (const endpoint of await overdueEndpoints(hotSql, clock.now())) wakeups.wake(endpoint);
}

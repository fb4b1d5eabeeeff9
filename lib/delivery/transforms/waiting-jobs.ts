import type { Run } from "./run-code";

export interface Job {
  workspaceId: string;
  endpointId: string;
  code: string;
  input: string | undefined;
  /** On `performance.now()`. */
  startBy: number;
  /** With nothing if its turn did not come in time. */
  resolve(run?: Run): void;
}

const MAX_BATCH = 32;

interface Share {
  /** The sandbox's time that the workspace has had. */
  usedMs: number;
  /** By endpoint, the one whose turn is next first. */
  jobs: Map<string, Job[]>;
}

/** The workspace that has had the least time goes next, and within it the endpoints take turns. */
export class WaitingJobs {
  private readonly shares = new Map<string, Share>();
  /** That of the last workspace to be served. None can save up turns by being idle. */
  private levelMs = 0;

  /** The first place is for jobs that were taken and not run. */
  add(job: Job, place: "first" | "last" = "last"): void {
    const share = this.shares.get(job.workspaceId) ?? { usedMs: 0, jobs: new Map<string, Job[]>() };
    this.shares.set(job.workspaceId, share);
    share.usedMs = Math.max(share.usedMs, this.levelMs);
    const jobs = share.jobs.get(job.endpointId) ?? [];
    share.jobs.set(job.endpointId, jobs);
    jobs[place === "first" ? "unshift" : "push"](job);
  }

  charge({ workspaceId }: Job, milliseconds: number): void {
    const share = this.shares.get(workspaceId);
    if (share) share.usedMs += milliseconds;
  }

  /** Jobs of one endpoint, all with the same code. None if nothing waits. */
  takeBatch(): Job[] {
    this.dropLate();
    let next: Share | undefined;
    for (const share of this.shares.values())
      if (share.jobs.size > 0 && share.usedMs < (next?.usedMs ?? Infinity)) next = share;
    const [turn] = next?.jobs ?? [];
    if (!next || !turn) return [];
    this.levelMs = next.usedMs;
    const [endpointId, jobs] = turn;
    const otherCodeAt = jobs.findIndex(({ code }, index) => index === MAX_BATCH || code !== jobs[0]?.code);
    const batch = jobs.splice(0, otherCodeAt === -1 ? jobs.length : otherCodeAt);
    next.jobs.delete(endpointId);
    if (jobs.length > 0) next.jobs.set(endpointId, jobs);
    return batch;
  }

  private dropLate(): void {
    const now = performance.now();
    for (const [workspaceId, share] of this.shares) {
      for (const [endpointId, jobs] of share.jobs) {
        while ((jobs[0]?.startBy ?? now) < now) jobs.shift()?.resolve();
        if (jobs.length === 0) share.jobs.delete(endpointId);
      }
      if (share.jobs.size === 0 && share.usedMs < this.levelMs) this.shares.delete(workspaceId);
    }
  }
}

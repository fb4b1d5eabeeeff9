import { SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { repeat, type Repeating } from "@/lib/base/repeat";
import { markNews } from "@/lib/log/store/head";
import { findLags, forgetOldNews, type Lag } from "./behind";
import { followLog, type FollowedBatch, type Follower, type Progress } from "./follower";

const LOOK_EVERY_MS = 250;
/** Clearing a head's mark and setting it again each write an index entry, so a busy log should seldom do so. */
const FORGET_EVERY_MS = 10 * SECOND;
/** A follower writes each of its rows once a batch, so under load fewer batches cost less. */
const BUSY_EVENTS = 100;
const BUSY_PAUSE_MS = 700;
const BUSY_PAUSE_PER_LOG_MS = 50;
const LONGEST_BUSY_PAUSE_MS = 2 * SECOND;
/** A round ends after this long even if work is left, so that a stop need not wait for it. */
const ROUND_MS = 2 * SECOND;

/** Applies one batch, and hands it on to those of `others` that come after this follower and were waiting for it. */
async function advance(
  services: Services,
  follower: Follower,
  others: Follower[],
  workspaceId: string,
  handed?: FollowedBatch,
): Promise<Progress | undefined> {
  const progress = await followLog(services, follower, workspaceId, undefined, handed).catch(
    (err: unknown) => {
      services.log.warn(
        { err, workspace_id: workspaceId, follower: follower.name },
        "A log could not be followed",
      );
      return undefined;
    },
  );
  const handover = progress?.handover;
  for (const next of others)
    if (next.after === follower.name && handover?.to.includes(next.name))
      await advance(services, next, others, workspaceId, handover.batch);
  return progress;
}

/** Gives each workspace a batch in turn, until none is behind or `deadline` passes. Gives the events passed, or 0 if cut short. */
async function catchUp(
  services: Services,
  follower: Follower,
  others: Follower[],
  lags: Lag[],
  deadline: number,
): Promise<number> {
  let passed = 0;
  let behind = lags.map(({ workspaceId }) => workspaceId);
  while (behind.length > 0 && performance.now() < deadline) {
    const still: string[] = [];
    for (const workspaceId of behind) {
      const progress = await advance(services, follower, others, workspaceId);
      passed += progress?.passed ?? 0;
      if (progress?.isBehind) still.push(workspaceId);
    }
    behind = still;
  }
  return behind.length > 0 ? 0 : passed;
}

/** Brings one follower up to date in every log, and gives how many events it passed. */
export async function followLogs(
  services: Services,
  follower: Follower,
  others: Follower[] = [],
): Promise<number> {
  const lags = await findLags(services.hotSql, [follower], "all logs");
  return catchUp(services, follower, others, lags, Infinity);
}

interface Shift {
  /** Until its first look, which takes in all logs: an upgrade may have added the follower, or sent it back. */
  isNew: boolean;
  round?: Promise<void>;
  restUntil: number;
}

/**
 * Looks for the work of all of a process's followers at once, and lets each do its own at its own pace. It is a timer
 * rather than a job: a round is cheaper than a job, and the cursors' locks keep workers apart.
 */
class Lookout {
  private readonly shifts = new Map<Follower, Shift>();
  private looking: Repeating | undefined;
  private forgetAt = 0;

  constructor(private readonly services: Services) {}

  add(follower: Follower): Repeating {
    const shift: Shift = { isNew: true, restUntil: 0 };
    this.shifts.set(follower, shift);
    this.looking ??= repeat(
      LOOK_EVERY_MS,
      () => this.look(),
      (err) => this.services.log.warn({ err }, "The followers could not look for work"),
    );
    return {
      stop: async () => {
        this.shifts.delete(follower);
        const ending = this.shifts.size === 0 ? this.looking : undefined;
        if (ending) this.looking = undefined;
        await Promise.all([ending?.stop(), shift.round]);
      },
    };
  }

  private async look(): Promise<void> {
    const { hotSql } = this.services;
    for (const [follower, shift] of this.shifts) {
      if (!shift.isNew) continue;
      for (const { workspaceId } of await findLags(hotSql, [follower], "all logs"))
        await markNews(hotSql, workspaceId);
      shift.isNew = false;
    }
    const free = [...this.shifts]
      .filter(([, { round, restUntil }]) => !round && performance.now() >= restUntil)
      .map(([follower]) => follower);
    const lags = free.length > 0 ? await findLags(hotSql, free, "logs with news") : [];
    for (const follower of free) this.startRound(follower, lags);
    if (performance.now() < this.forgetAt) return;
    this.forgetAt = performance.now() + FORGET_EVERY_MS;
    await forgetOldNews(hotSql, [...this.shifts.keys()]);
  }

  private startRound(follower: Follower, lags: Lag[]): void {
    const shift = this.shifts.get(follower);
    const own = lags.filter((lag) => lag.follower === follower.name);
    if (!shift || own.length === 0) return;
    const deadline = performance.now() + ROUND_MS;
    shift.round = catchUp(this.services, follower, [...this.shifts.keys()], own, deadline).then((passed) => {
      const pauseMs = Math.min(BUSY_PAUSE_MS + own.length * BUSY_PAUSE_PER_LOG_MS, LONGEST_BUSY_PAUSE_MS);
      if (passed >= BUSY_EVENTS) shift.restUntil = performance.now() + pauseMs;
      shift.round = undefined;
    });
  }
}

export function startFollower(services: Services, follower: Follower): Repeating {
  return services.shared("lookout of the followers", (own) => new Lookout(own)).add(follower);
}

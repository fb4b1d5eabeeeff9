import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";

const LOOK_EVERY_MS = 40;

interface Waiter {
  workspaceId: string;
  seq: number;
  wake(): void;
}

/**
 * Tells a process's readers when a log has grown, whichever process appended. It looks, with one query for all
 * of them, because a NOTIFY would make every commit pay whether or not anyone listens.
 */
export class HeadWatcher {
  private readonly waiters = new Set<Waiter>();
  private isWatching = false;

  constructor(private readonly services: Services) {}

  /** Resolves once the log goes beyond `seq`, or `signal` is aborted. */
  beyond(workspaceId: string, seq: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve();
      const waiter: Waiter = {
        workspaceId,
        seq,
        wake: () => {
          this.waiters.delete(waiter);
          signal.removeEventListener("abort", waiter.wake);
          resolve();
        },
      };
      signal.addEventListener("abort", waiter.wake);
      this.waiters.add(waiter);
      if (!this.isWatching) void this.watch();
    });
  }

  private async watch(): Promise<void> {
    this.isWatching = true;
    while (this.waiters.size > 0) {
      try {
        await this.look();
        await sleep(LOOK_EVERY_MS);
      } catch (err) {
        this.services.log.warn({ err }, "Streams are waiting for the database");
        await sleep(SECOND);
      }
    }
    this.isWatching = false;
  }

  private async look(): Promise<void> {
    const workspaceIds = new Set([...this.waiters].map(({ workspaceId }) => workspaceId));
    const heads = await this.services.db.logHead.findMany({
      where: { workspaceId: { in: [...workspaceIds] } },
    });
    const lastSeqs = new Map(heads.map(({ workspaceId, lastSeq }) => [workspaceId, lastSeq]));
    for (const waiter of this.waiters)
      if ((lastSeqs.get(waiter.workspaceId) ?? 0) > waiter.seq) waiter.wake();
  }
}

export function headWatcher(services: Services): HeadWatcher {
  return services.shared("head watcher", (own) => new HeadWatcher(own));
}

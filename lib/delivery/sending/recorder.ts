import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import type { LeaseHolder } from "@/lib/delivery/backlog/choose";
import { recordOutcomes, type Outcome } from "./record-outcomes";

const MAX_BATCH = 500;
/** Seldom does anybody wait for a record, so outcomes may gather for a moment and share a commit. */
const FIRST_GATHER_MS = 15;
const LONGEST_GATHER_MS = 120;
const RETRY_MS = SECOND / 2;
/** After that the leases have long run out, and the deliveries are simply sent again. */
const MAX_TRIES = 120;

/** Writes one endpoint's outcomes in batches, and keeps them through a database outage. */
export class Recorder {
  private readonly unrecorded: Outcome[] = [];
  private writing: Promise<void> | undefined;
  private triesLeft = MAX_TRIES;
  private isAwaited = false;

  constructor(
    private readonly services: Services,
    private readonly holder: LeaseHolder,
  ) {}

  get isIdle(): boolean {
    return this.writing === undefined;
  }

  /** While it is, leasing more would repeat deliveries whose outcomes are only waiting to be written. */
  get isFailing(): boolean {
    return this.triesLeft < MAX_TRIES;
  }

  /** `isAwaited` says that a person's event is behind this one in its line, and can go only once it is recorded. */
  add(outcome: Outcome, isAwaited = false): void {
    this.isAwaited ||= isAwaited;
    this.unrecorded.push(outcome);
    this.writing ??= this.write();
  }

  async whenIdle(): Promise<void> {
    await this.writing;
  }

  private async gather(longestMs: number): Promise<void> {
    const isEnough = (): boolean => this.isAwaited || this.unrecorded.length >= MAX_BATCH;
    for (let leftMs = longestMs; leftMs > 0 && !isEnough(); leftMs -= FIRST_GATHER_MS)
      await sleep(FIRST_GATHER_MS);
    this.isAwaited = false;
  }

  private async write(): Promise<void> {
    for (
      let gatherMs = FIRST_GATHER_MS;
      this.unrecorded.length > 0;
      gatherMs = Math.min(2 * gatherMs, LONGEST_GATHER_MS)
    ) {
      await this.gather(gatherMs);
      const batch = this.unrecorded.slice(0, MAX_BATCH);
      try {
        await recordOutcomes(this.services, this.holder, batch);
      } catch (err) {
        if (!this.isFailing)
          this.services.log.error(
            { err, endpoint_id: this.holder.endpointId },
            "Outcomes cannot be recorded yet",
          );
        if (--this.triesLeft > 0) {
          await sleep(RETRY_MS, undefined, { ref: false });
          continue;
        }
      }
      this.unrecorded.splice(0, batch.length);
      this.triesLeft = MAX_TRIES;
    }
    this.writing = undefined;
  }
}

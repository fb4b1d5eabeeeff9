import { EventEmitter } from "node:events";
import { after, SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { PRIORITY } from "@/lib/delivery/backlog/rows";
import { priorityOf } from "@/lib/delivery/matching/place-in-backlog";
import { makeAttempt, type Parcel } from "./attempt";
import { FAILURES_TO_OPEN } from "./circuit";
import { START_WITHIN_MS } from "./lease-terms";
import type { Recorder } from "./recorder";
import { Shares } from "./shares";

export interface LeasedParcel extends Parcel {
  dueAt: Date;
  bytes: number;
  priority: number;
  isProbe: boolean;
}

export interface Pace {
  /** Requests in flight at once. */
  width: number;
  /** Between starts. Zero without a rate limit. */
  intervalMs: number;
  /** On `performance.now()`. */
  notBefore: number;
}

const MAX_HELD_BYTES = 16 * 1024 * 1024;
/** Leasing ahead keeps batches large. It is sized to what the receiver finishes in this time. */
const LEASE_AHEAD_MS = 200;
const MAX_LEASED_AHEAD = 400;
/** Timers fire late, and a rate above one a millisecond could not be kept without catching up. */
const CATCH_UP_MS = 10;
/** A person's event overtakes what was leased this long before it, and so never keeps that waiting past its lease. */
const HEAD_START_MS = 500;

const placeOf = ({ leasedAt, priority }: LeasedParcel): number =>
  priority === PRIORITY.person ? leasedAt - HEAD_START_MS : leasedAt;

/** One endpoint's requests in flight in this process, and the leased deliveries that wait for a place. */
export class SendWindow extends EventEmitter<{ progress: [] }> {
  /** As seen here, ahead of the record, so that no more is started once the circuit is bound to open. */
  failuresInARow = 0;
  private readonly waiting: LeasedParcel[] = [];
  private readonly shares = new Shares();
  private inFlight = 0;
  private heldBytes = 0;
  private width = 0;
  private intervalMs = 0;
  private nextStartAt = 0;
  private timer: NodeJS.Timeout | undefined;
  private timerAt = Infinity;
  private readonly recentFinishes: number[] = [];

  constructor(
    private readonly services: Services,
    private readonly recorder: Recorder,
  ) {
    super();
  }

  get held(): number {
    return this.inFlight + this.waiting.length;
  }

  get freeBytes(): number {
    return MAX_HELD_BYTES - this.heldBytes;
  }

  /** How many to lease now. None while enough are waiting, so that leases come in batches, unless a person is due. */
  room(width: number, leastAhead: number, isPersonDue = false): number {
    const since = performance.now() - LEASE_AHEAD_MS;
    while ((this.recentFinishes[0] ?? Infinity) < since) this.recentFinishes.shift();
    const ahead = Math.min(MAX_LEASED_AHEAD, Math.max(leastAhead, this.recentFinishes.length));
    if (width <= 0 || this.freeBytes <= 0 || (this.waiting.length > ahead / 2 && !isPersonDue)) return 0;
    // Under a rate limit, what waits has its slots, and leaves the width free.
    return Math.max(0, width + ahead - (isPersonDue && this.inFlight < width ? this.inFlight : this.held));
  }

  accept(parcels: LeasedParcel[], { width, intervalMs, notBefore }: Pace): void {
    this.width = width;
    this.intervalMs = intervalMs;
    if (this.waiting.length === 0) this.nextStartAt = Math.max(this.nextStartAt, notBefore);
    for (const parcel of parcels) this.heldBytes += parcel.bytes;
    this.waiting.push(...parcels);
    this.waiting.sort((left, right) => placeOf(left) - placeOf(right));
    this.startWhatFits();
  }

  /** Resolves as soon as progress makes `condition` true, or after `patienceMs`. */
  until(condition: () => boolean, patienceMs: number): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        this.off("progress", check);
        resolve();
      };
      const check = (): void => {
        if (condition()) end();
      };
      const timer = setTimeout(end, patienceMs);
      this.on("progress", check);
    });
  }

  giveBackWaiting(): void {
    for (const parcel of this.waiting.splice(0)) this.giveBack(parcel);
  }

  /** Puts the next to start at the front. In a flood of people's events, the others would be overtaken until given back. */
  private next(): LeasedParcel | undefined {
    if (this.waiting[0]?.priority === PRIORITY.person) {
      const owed = this.shares.owedNext();
      const place = this.waiting.findIndex(({ priority }) => owed.includes(priority));
      if (place > 0) this.waiting.unshift(...this.waiting.splice(place, 1));
    }
    return this.waiting[0];
  }

  private startWhatFits(): void {
    for (let parcel = this.next(); parcel; parcel = this.next()) {
      const now = performance.now();
      const startBy = parcel.leasedAt + START_WITHIN_MS;
      if (now >= startBy || (this.failuresInARow >= FAILURES_TO_OPEN && !parcel.isProbe)) {
        this.waiting.shift();
        this.giveBack(parcel);
      } else if (this.inFlight >= this.width) {
        return this.lookAgainAt(startBy, now);
      } else if (this.nextStartAt > now) {
        return this.lookAgainAt(Math.min(this.nextStartAt, startBy), now);
      } else {
        this.nextStartAt = Math.max(this.nextStartAt, now - CATCH_UP_MS) + this.intervalMs;
        this.shares.note(this.waiting.splice(0, 1));
        void this.send(parcel);
      }
    }
  }

  private lookAgainAt(time: number, now: number): void {
    if (time >= this.timerAt) return;
    clearTimeout(this.timer);
    this.timerAt = time;
    this.timer = setTimeout(
      () => {
        this.timerAt = Infinity;
        this.startWhatFits();
        this.emit("progress");
      },
      Math.ceil(time - now),
    ).unref();
  }

  private giveBack({ deliveryId, attemptCount, dueAt, bytes }: LeasedParcel): void {
    this.heldBytes -= bytes;
    this.recorder.add({ deliveryId, attemptCount, dueAt });
  }

  private async send(parcel: LeasedParcel): Promise<void> {
    const { deliveryId, attemptCount } = parcel;
    this.inFlight++;
    try {
      const attempt = await makeAttempt(this.services, parcel);
      if (attempt?.verdict === "succeeded") this.failuresInARow = 0;
      if (attempt?.verdict === "failed") this.failuresInARow++;
      this.recorder.add(
        attempt ? { deliveryId, attemptCount, attempt } : { deliveryId, attemptCount, dueAt: parcel.dueAt },
        // Only the front of a line is given a priority that is not its own.
        parcel.priority < priorityOf(parcel.event),
      );
    } catch (err) {
      this.services.log.error(
        { err, delivery_id: deliveryId },
        "A request failed through a fault of Postern's own",
      );
      this.recorder.add({ deliveryId, attemptCount, dueAt: after(this.services.clock.now(), SECOND) });
    }
    this.inFlight--;
    this.heldBytes -= parcel.bytes;
    if (this.recentFinishes.push(performance.now()) > MAX_LEASED_AHEAD) this.recentFinishes.shift();
    this.startWhatFits();
    this.emit("progress");
  }
}

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { after, SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import type { LeaseHolder } from "@/lib/delivery/backlog/choose";
import { nextDueAt } from "@/lib/delivery/backlog/measure";
import { formatOf } from "@/lib/delivery/formats/formats";
import { buryBehindCircuit } from "./bury-behind-circuit";
import { FAILURES_TO_OPEN, hasStoppedTicking, PROBES_PER_TICK } from "./circuit";
import { moveNextSend, writeNextProbe, type SendableEndpoint } from "./endpoint-state";
import { Leaser, type Lease } from "./leaser";
import { Linger, type Crowd } from "./linger";
import { freeSlots, slotAfter, type Slots } from "./rate-limit";
import { Recorder } from "./recorder";
import { SendWindow } from "./send-window";

/** How long a job waits for a full window before it frees its place in the worker. */
const WAIT_FOR_ROOM_MS = 100;
/** Shorter where a lane must soon look again: for a person under a rate limit, or at a circuit that is about to open. */
const GLANCE_MS = 25;
const WAIT_FOR_SLOT_MS = 100;
const LOOK_AGAIN_MS = SECOND / 4;

/** `again` asks for another step in this job. `done` means that something else will wake the endpoint. */
export type Step = "again" | "done";

/** One endpoint's sending in this process. It outlives a job, whose requests go on after it has ended. */
export class Lane {
  private readonly recorder: Recorder;
  private readonly window: SendWindow;
  private readonly leaser: Leaser;
  private readonly linger: Linger;
  /** Set while work may be due that found no room. */
  private hasRoomAgain: (() => boolean) | undefined;
  /** Keeps probes a tick apart while the endpoint's own time for the next one stays overdue. */
  private probeAgainAt = new Date(0);

  constructor(
    private readonly services: Services,
    private readonly holder: LeaseHolder,
    private readonly crowd: Crowd,
  ) {
    this.linger = new Linger(crowd);
    this.recorder = new Recorder(services, holder);
    this.window = new SendWindow(services, this.recorder);
    this.leaser = new Leaser(services, holder);
    this.window.on("progress", () => {
      if (!this.hasRoomAgain?.()) return;
      this.hasRoomAgain = undefined;
      this.wake();
    });
  }

  get isIdle(): boolean {
    return this.window.held === 0 && this.recorder.isIdle;
  }

  wake(): void {
    this.services.wakeups.wake(this.holder);
  }

  /** Leases once, if the endpoint as just read allows it. */
  async step(endpoint: SendableEndpoint): Promise<Step> {
    this.hasRoomAgain = undefined;
    if (endpoint.status !== "active") {
      this.window.giveBackWaiting();
      return "done";
    }
    if (this.recorder.isFailing) return this.comeBackAt(after(this.services.clock.now(), LOOK_AGAIN_MS));
    if (endpoint.nextProbeAt) return this.tick(endpoint, endpoint.nextProbeAt);
    if (this.recorder.isIdle) this.window.failuresInARow = endpoint.consecutiveFailures;
    if (this.window.failuresInARow < FAILURES_TO_OPEN) return this.sendDue(endpoint);
    await Promise.race([this.recorder.whenIdle(), sleep(GLANCE_MS)]);
    return "again";
  }

  /** Starts nothing more, and waits until what has started is answered and recorded. */
  async finish(): Promise<void> {
    this.hasRoomAgain = undefined;
    this.window.giveBackWaiting();
    while (this.window.held > 0) await once(this.window, "progress");
    await this.recorder.whenIdle();
  }

  private async sendDue(endpoint: SendableEndpoint): Promise<Step> {
    const now = this.services.clock.now();
    const slots = freeSlots(endpoint, now);
    if (slots.count === 0) return this.waitForSlot(slots.bookableAt, now, endpoint.isPersonDue);
    const width = endpoint.maxConcurrency - endpoint.leasedElsewhere;
    if (width <= 0) return this.comeBackAt(after(now, LOOK_AGAIN_MS));
    const room = (): number =>
      Math.min(
        slots.count,
        this.window.room(width, slots.intervalMs > 0 ? slots.count : 0, endpoint.isPersonDue),
      );
    if (room() === 0)
      return this.waitForRoom(() => room() > 0, slots.intervalMs > 0 ? GLANCE_MS : WAIT_FOR_ROOM_MS);

    const { parcels, exhausted } = await this.leaseAndSend(endpoint, room(), width, slots);
    const stays = this.linger.staysAfter(parcels.length);
    if (!exhausted) return "again";
    // What is due but was not leased is waiting for the inbox.
    const patienceMs = formatOf(endpoint).needsSnapshot ? LOOK_AGAIN_MS : 0;
    if (!stays) return this.comeBackWhenDue(after(now, patienceMs));
    await this.crowd.pause();
    return "again";
  }

  private async tick(endpoint: SendableEndpoint, tickAt: Date): Promise<Step> {
    const { clock, config, hotSql } = this.services;
    const now = clock.now();
    if (hasStoppedTicking(endpoint, now, config.retry)) return this.probeAfterDowntime(endpoint, now);
    if (await buryBehindCircuit(this.services, this.holder, now)) return "again";
    if (tickAt > now) return this.comeBackAt(tickAt);

    const nextTickAt = after(now, config.retry.circuitTickMs);
    await writeNextProbe(hotSql, this.holder.workspaceId, this.holder.endpointId, nextTickAt);
    await this.probe(endpoint, now);
    return this.comeBackAt(nextTickAt);
  }

  /** Buries nothing, since the receiver may long be well. It is the record of a failed probe that resumes the ticks. */
  private async probeAfterDowntime(endpoint: SendableEndpoint, now: Date): Promise<Step> {
    const { config, hotSql } = this.services;
    const { workspaceId, endpointId } = this.holder;
    // The sweep goes on waking an endpoint whose tick is overdue.
    if (now < this.probeAgainAt || endpoint.leasedElsewhere > 0) return "done";
    this.probeAgainAt = after(now, config.retry.circuitTickMs);
    const dueAt = await nextDueAt(hotSql, endpointId);
    await this.probe(endpoint, now);
    const hasNothingToLose = !dueAt && this.isIdle;
    if (hasNothingToLose) await writeNextProbe(hotSql, workspaceId, endpointId, this.probeAgainAt);
    return this.comeBackAt(this.probeAgainAt);
  }

  private async probe(endpoint: SendableEndpoint, now: Date): Promise<void> {
    const slots = freeSlots(endpoint, now);
    const width = endpoint.maxConcurrency - endpoint.leasedElsewhere;
    const probes = Math.min(PROBES_PER_TICK, slots.count, this.window.room(width, PROBES_PER_TICK));
    while (probes > 0 && (await this.leaseAndSend(endpoint, probes, width, slots)).onlyParked);
  }

  private async leaseAndSend(
    endpoint: SendableEndpoint,
    limit: number,
    width: number,
    slots: Slots,
  ): Promise<Lease> {
    const { hotSql } = this.services;
    const notBefore = performance.now() + slots.waitMs;
    // Where the lanes of many clients keep to one rate, the slots are held before it is known how many are needed.
    const isContested = slots.intervalMs > 0 && endpoint.forClients;
    const heldUntil = isContested ? slotAfter(slots, slots.count) : undefined;
    if (heldUntil && !(await moveNextSend(hotSql, endpoint, endpoint.nextSendAt, heldUntil)))
      return { parcels: [], exhausted: false, onlyParked: false };

    const lease = await this.leaser.lease(endpoint, limit, this.window.freeBytes);
    const { length } = lease.parcels;
    this.window.accept(lease.parcels, { width, intervalMs: slots.intervalMs, notBefore });
    if (heldUntil || (slots.intervalMs > 0 && length > 0)) {
      const nextSendAt = slotAfter(slots, length);
      if (await moveNextSend(hotSql, endpoint, heldUntil ?? endpoint.nextSendAt, nextSendAt))
        endpoint.nextSendAt = nextSendAt;
    }
    return lease;
  }

  /** A timer comes 100 ms late or more, and a person's line would pay that for each of its events. */
  private async waitForSlot(bookableAt: Date, now: Date, isPersonDue: boolean): Promise<Step> {
    const waitMs = bookableAt.getTime() - now.getTime();
    if (!isPersonDue || waitMs > WAIT_FOR_SLOT_MS) return this.comeBackWhenDue(bookableAt);
    await sleep(waitMs);
    return "again";
  }

  private async waitForRoom(hasRoom: () => boolean, patienceMs: number): Promise<Step> {
    await this.crowd.wait(patienceMs, (longestMs) => this.window.until(hasRoom, longestMs));
    if (hasRoom()) return "again";
    this.hasRoomAgain = hasRoom;
    return "done";
  }

  private async comeBackWhenDue(notBefore: Date): Promise<Step> {
    const dueAt = await nextDueAt(this.services.hotSql, this.holder.endpointId);
    return dueAt ? this.comeBackAt(dueAt > notBefore ? dueAt : notBefore) : "done";
  }

  private comeBackAt(time: Date): Step {
    this.services.wakeups.wakeAt(this.holder, time);
    return "done";
  }
}
